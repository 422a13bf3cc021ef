import smelt_toolkit

smelt_toolkit.smelt()
