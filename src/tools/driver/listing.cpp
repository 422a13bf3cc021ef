#include "tools/driver/listing.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FormattedStream.h>
#include <llvm/Support/Program.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "tools/driver/failure.h"
#include "tools/driver/files.h"
#include "tools/driver/process.h"

namespace smelt::driver {
namespace {

std::string heading(Listing kind, const std::string& source, const std::string& title) {
  return (kind == Listing::Msl ? "//" : ";") + (" ==== " + source + ": " + title + " ====\n");
}

std::string disassemble(std::string_view module) {
  const auto tool = llvm::sys::findProgramByName("spirv-dis");
  if (!tool) throw Failure("--emit=spirv needs spirv-dis on PATH; install SPIRV-Tools");
  ScratchFolder scratch;
  const Path binary = scratch.newFile("kernel.spv");
  const Path text = scratch.newFile("kernel.txt");
  writeFile(binary, module);
  runTool({*tool, "--no-color", binary, "-o", text});
  return readFile(text);
}

void printForms(Listing kind, const std::string& source, const image::Kernel& kernel,
                llvm::raw_ostream& out) {
  const auto format = kind == Listing::Msl ? image::CodeFormat::Msl : image::CodeFormat::SpirV;
  for (const auto& [number, form] : llvm::enumerate(kernel.forms)) {
    if (form.format != format) continue;
    std::string title = llvm::demangle(kernel.name) + ", form " + std::to_string(number);
    if (form.sharedInWorkspace) title += ", with shared memory in device memory";
    const std::string bytes(reinterpret_cast<const char*>(form.bytes.data()), form.bytes.size());
    out << heading(kind, source, title) << (kind == Listing::Msl ? bytes : disassemble(bytes))
        << '\n';
  }
}

/// The kernels share one module, which stays valid with the headings in it.
class KernelHeadings : public llvm::AssemblyAnnotationWriter {
 public:
  KernelHeadings(const std::string& source, const image::Image& image)
      : source_(source), image_(image) {}

  void emitFunctionAnnot(const llvm::Function* function,
                         llvm::formatted_raw_ostream& out) override {
    for (const image::Kernel& kernel : image_.kernels) {
      if (function->getName() != kernel.name + ".cpu") continue;
      out << heading(Listing::Llvm, source_, llvm::demangle(kernel.name));
    }
  }

 private:
  const std::string& source_;
  const image::Image& image_;
};

}  // namespace

void printListing(Listing kind, const std::string& source, const DeviceProgram& program,
                  llvm::raw_ostream& out) {
  if (program.image.kernels.empty()) {
    out << heading(kind, source, "no kernel");
  } else if (kind == Listing::Llvm) {
    const std::unique_ptr<llvm::Module> module = llvm::CloneModule(*program.cpuCode);
    llvm::StripDebugInfo(*module);
    KernelHeadings headings(source, program.image);
    module->print(out, &headings);
  } else {
    for (const image::Kernel& kernel : program.image.kernels) printForms(kind, source, kernel, out);
  }
}

}  // namespace smelt::driver
