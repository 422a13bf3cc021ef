from smelt_toolkit import ROOT

print(ROOT)
