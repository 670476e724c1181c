"""Reads copse.h, with its comments. It knows only the forms that the header uses, and refuses any other."""
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

NUMBERS = {"bool", "char", "int", "float", "double", "size_t", "uint8_t", "uint16_t", "int32_t", "uint32_t", "int64_t",
           "uint64_t"}


class Unsupported(Exception):
    """The header has a form that this reader has not been taught."""


@dataclass
class Variable:
    """A field, a parameter or a function's result."""
    name: str
    base: str
    pointers: int = 0
    length: int = 0  # Of an array.
    comment: str = ""
    members: list["Variable"] = field(default_factory=list)  # Of an unnamed union.


@dataclass
class Constant:
    name: str
    value: int
    comment: str = ""


@dataclass
class Enum:
    name: str
    values: list[Constant]
    comment: str


@dataclass
class Struct:
    name: str
    fields: list[Variable]
    comment: str

    @property
    def is_sized(self) -> bool:
        """Whether it starts with its own size, as the defs and infos do."""
        return self.fields[0].name == "size" and self.fields[0].base == "uint32_t"


@dataclass
class Function:
    name: str
    result: Variable
    parameters: list[Variable]
    comment: str


@dataclass
class Api:
    version: str
    version_number: int
    enums: list[Enum] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)
    handles: list[str] = field(default_factory=list)  # Structs that have no public fields.
    aliases: dict[str, str] = field(default_factory=dict)
    callbacks: list[Function] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)


def split(text: str, separator: str) -> Iterator[tuple[str, str]]:
    """Gives each piece of code between separators, with the comment just above it or at the end of its line."""
    code = comment = ""
    depth = 0
    end = re.escape(separator)
    for token in re.finditer(rf"(?s)/\*.*?\*/|{end}(?:[ ]*/\*.*?\*/)?|\n\s*\n|.", text):
        piece = token[0]
        depth += (piece in "{(") - (piece in "})")
        if depth or not piece.startswith(("/*", separator)):
            code += piece
            if piece.count("\n") > 1 and not code.strip():
                comment = ""
            continue
        words = re.sub(r"(?m)/\*|\*/|^\s*\* ", " ", piece.removeprefix(separator))
        comment = " ".join(words.split()) or comment
        if piece.startswith(separator):
            yield code.strip(), comment
            code = comment = ""
    if code.strip():
        yield code.strip(), comment


def read_variables(code: str, comment: str = "") -> list[Variable]:
    """Reads a declaration such as `const char *a, b[2]`."""
    if union := re.fullmatch(r"(?s)union\s*{(.*)}", code):
        return [Variable("", "union", members=read_fields(union[1]))]
    base, rest = re.findall(r"(?s)\s*(\w*)(.*)", re.sub(r"\bconst\b", " ", code))[0]
    variables = []
    for declarator in rest.split(","):
        found = re.fullmatch(r"([\s*]*)(\w+)\s*(?:\[(\d+)\])?\s*", declarator)
        if not found:
            raise Unsupported(f"cannot read the declaration `{code}`")
        variables.append(Variable(found[2], base, found[1].count("*"), int(found[3] or 0), comment))
    return variables


def read_fields(body: str) -> list[Variable]:
    return [each for code, comment in split(body, ";") for each in read_variables(code, comment)]


def read_constants(body: str) -> list[Constant]:
    constants: list[Constant] = []
    for code, comment in split(body, ","):
        found = re.fullmatch(r"(\w+)(?:\s*=\s*(0x[0-9A-Fa-f]+|\d+)(?:\s*<<\s*(\d+))?)?", code)
        if not found:
            raise Unsupported(f"cannot read the constant `{code}`")
        following = constants[-1].value + 1 if constants else 0
        constants.append(Constant(found[1], int(found[2], 0) << int(found[3] or 0) if found[2] else following, comment))
    return constants


def read_function(head: str, parameters: str, comment: str) -> Function:
    result = read_variables(head)[0]
    listed = [] if parameters.strip() == "void" else [read_variables(each)[0] for each in parameters.split(",")]
    return Function(result.name, result, listed, comment)


def read_declaration(api: Api, code: str, comment: str) -> None:
    if found := re.fullmatch(r"(?s)(?:typedef\s+)?enum\s+(\w+)\s*{(.*)}\s*\w*", code):
        api.enums.append(Enum(found[1], read_constants(found[2]), comment))
    elif found := re.fullmatch(r"(?s)typedef\s+struct\s+(\w+)\s*{(.*)}\s*\1", code):
        api.structs.append(Struct(found[1], read_fields(found[2]), comment))
    elif found := re.fullmatch(r"typedef\s+struct\s+(\w+)\s+\1", code):
        api.handles.append(found[1])
    elif found := re.fullmatch(r"typedef\s+(\w+)\s+(\w+)", code):
        api.aliases[found[2]] = found[1]
    elif found := re.fullmatch(r"(typedef\s+)?([\w\s*]+)\(([^()]*)\)", code):
        (api.callbacks if found[1] else api.functions).append(read_function(found[2], found[3], comment))
    elif "copse_needs_no_short_enums" not in code:
        raise Unsupported(f"cannot read the declaration `{code}`")


def check_types(api: Api) -> None:
    known = {"void", "union", *NUMBERS, *api.handles, *api.aliases}
    known |= {each.name for each in api.enums} | {each.name for each in api.structs}
    known |= {each.name for each in api.callbacks}
    variables = [each for struct in api.structs for outer in struct.fields for each in [outer, *outer.members]]
    variables += [each for call in api.callbacks + api.functions for each in [call.result, *call.parameters]]
    for variable in variables:
        if variable.base not in known:
            raise Unsupported(f"`{variable.name}` has the type {variable.base}, which the bindings do not know")


def parse(text: str) -> Api:
    defined = dict(re.findall(r"(?m)^#define (\w+) +(.*)", text))
    api = Api(defined["COPSE_VERSION"].strip('"'), int(defined["COPSE_VERSION_NUMBER"]))
    # What is for C++ alone, the preprocessor's lines and the inline functions are not in the library.
    text = re.sub(r"(?ms)^#ifdef __cplusplus$.*?^#endif$", "", text)
    text = re.sub(r"(?m)^#.*|\bCOPSE_OPEN_ENDED\b|\bCOPSE_UNNAMED\b", "", text)
    text = re.sub(r"(?ms)^static inline .*?^}$", "", text)
    for code, comment in split(text, ";"):
        read_declaration(api, code, comment)
    check_types(api)
    return api
