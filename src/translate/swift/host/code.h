// Swift as text: expressions with their precedence, literals, names and layout on the page.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace smelt::translate::swift {

/// Swift's precedence groups, loosest first.
enum class Binding : uint8_t {
  Ternary,
  Or,
  And,
  Comparison,
  Additive,
  Multiplicative,
  Shift,
  Prefix,
  Postfix
};

/// An expression.
struct Code {
  std::string text;
  Binding binding = Binding::Postfix;
  bool untyped = false;      ///< Made of literals, so it takes its type from where it stands.
  bool optional = false;     ///< A pointer that Swift does not unwrap by itself.
  bool discardable = false;  ///< Swift does not mind if its value is ignored.
  int weight = 0;            ///< How many overloaded operations Swift must resolve together.

  /// In parentheses if it binds more loosely than `least`.
  std::string within(Binding least) const;
  /// Fit to be followed by a member or a subscript.
  std::string receiver() const;
};

/// Thrown for a construct that has no faithful Swift form. `what` follows the word "it".
struct Unsupported {
  std::string what;
};

[[noreturn]] void refuse(std::string what);

Code literal(std::string text);
Code infix(const Code& left, const std::string& operation, const Code& right);
/// A pointer plus, or minus, an Int.
Code advanced(const Code& pointer, const std::string& sign, const Code& steps);
Code prefix(const std::string& operation, const Code& operand);
Code ternary(const Code& condition, const Code& yes, const Code& no);
/// `function(argument)`
Code applied(const std::string& function, const Code& argument);
/// With its type written out.
Code annotated(const Code& code, const std::string& type);
/// The same, where the type would otherwise be left to the context.
Code typed(const Code& code, const std::string& type);
Code stringLiteral(std::string_view bytes);
Code floatLiteral(double value, bool single);

/// The author's name, changed only if Swift or the support library has a claim on it.
std::string identifier(std::string_view name);
/// The letters and digits of `text`, with an underscore for each run of anything else.
std::string wordsOf(std::string_view text);
/// `name`, or failing that `name2`, `name3`...
std::string unusedName(const std::string& name, const std::set<std::string>& taken);
/// "cell_list.cu" becomes "CellList.swift".
std::string swiftFileFor(const std::string& source);
/// Whether one of these words, which spaces separate, is `word`.
bool isAmong(std::string_view word, std::string_view words);

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
/// Whether the lines are more than comments.
bool hasStatement(const std::string& lines);
std::string indent(const std::string& lines);
/// `head {`, the indented lines, and `}`. An empty block, or a short jump, takes one line.
std::string braces(const std::string& head, const std::string& lines);
/// Breaks long lines after commas and before operators.
std::string wrapLines(const std::string& text);

/// A generic struct with room for `count` elements, and nothing else.
std::string fixedArrayName(uint64_t count);
std::string fixedArrayDeclaration(uint64_t count, const std::string& access);
/// A tuple type of `count` elements.
std::string tupleOf(const std::string& element, uint64_t count);

}  // namespace smelt::translate::swift
