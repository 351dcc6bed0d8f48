#pragma once

// What a GDScript file declares at its top level. Nothing in it is run, and what cannot be understood is passed over.

#include <map>
#include <span>
#include <string>
#include <vector>

namespace trowel::gdscript {

struct Token {
    char kind = '\0';  ///< `a` for a name with its dots, `0` for a number, a quote for a string, or the sign itself.
    std::string text;  ///< A string's is unescaped, and a number's has no underscores.
};

using Expression = std::vector<Token>;

/// Also reads a value of a scene file.
Expression tokenize(std::string_view text);

/// What stands between the commas inside the bracket that `tokens` begins with.
std::vector<Expression> list_items(std::span<const Token> tokens);

/// A variable or a parameter.
struct Variable {
    std::string name;
    std::string type;  ///< Such as `Array[int]`. Empty if it is not stated.
    Expression value;
};

struct Export : Variable {
    std::string annotation;  ///< Such as `export_range`.
    std::vector<Expression> hints;
    std::string help;
};

/// A signal or a method.
struct Function {
    std::string name, help;
    std::vector<Variable> parameters;
};

struct Script {
    Token extends;  ///< A class's name, or a string with a path.
    std::string class_name, help;
    bool is_tool = false;
    std::vector<Export> exports;
    std::vector<Function> signals, methods;              ///< Without those that are private or static.
    std::map<std::string, Expression> constants;         ///< With the members of enums that have no name.
    std::map<std::string, std::vector<Variable>> enums;  ///< Each member has a value.
};

Script parse(std::string_view text);

/// The whole lines of the `func` or `var` of that name, with all that is indented below it. Empty if there is none.
std::string_view member_source(std::string_view text, std::string_view keyword, std::string_view name);

}  // namespace trowel::gdscript
