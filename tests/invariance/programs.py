"""Reads the templates, changes programs in ways that must not matter, and writes them as C."""
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

HERE = Path(__file__).resolve().parent
HEADER, MAIN, MOVED = "programs.h", "main.c", "moved.c"
CALL = re.compile(r"([@^])(\$?\w+)(?=\()")
OWN_NAME = re.compile(r"\$\w+")
PROTOTYPE = re.compile(r"(.*?)(\$?\w+)\((.*)\)")
# Spellings that suggest a meaning which the code does not have.
SPELLINGS = ["{}_lock", "free_{}", "{}_destroy", "init_{}"]
MORE_SPELLINGS = ["{}_unlock", "{}_locked", "try_{}", "{}_get", "{}_put", "alloc_{}", "{}_exit", "__{}"]


@dataclass
class Template:
    family: str
    rule: str
    text: str


@dataclass
class Api:
    """The templates that share headers, and so one run of lint."""
    name: str
    stand_in: Path | None
    includes: str
    prototypes: list[str]
    templates: list[Template]

    @property
    def flags(self) -> list[str]:
        return ["-D__KERNEL__"] if self.stand_in else []


def read_api(name: str, stand_in: str | None) -> Api:
    preamble, *sections = (HERE / f"{name}.txt").read_text().split("\n== ")
    includes, prototypes = preamble.split("\n\n")
    templates = []
    for section in sections:
        title, text = section.split("\n", 1)
        family, rule = title.split()
        templates.append(Template(family, rule, text))
    header = HERE.parent / "lint" / stand_in if stand_in else None
    return Api(name, header, includes, prototypes.splitlines(), templates)


def lock_cycles(side: str, mutex_type: str, prefix: str) -> Iterator[Template]:
    """Each function takes the next lock under its own. The twin's last takes them in rising order."""
    for length in range(2, 9):
        members = " ".join(f"{mutex_type} $guard{i};" for i in range(length))
        items = [f"struct $set {{ {members} int $count; }};"]
        for i in range(length):
            outer, inner = f"$guard{i}", f"$guard{(i + 1) % length}"
            if i == length - 1:
                outer, inner = f"<%{outer} ~ {inner}%>", f"<%{inner} ~ {outer}%>"
            for head, lock, body in ((f"static void $inner{i}", inner, "$self->$count++"),
                                     (f"void $outer{i}", outer, f"^$inner{i}($self)")):
                items.append(f"{head}(struct $set *$self)\n{{\n    @{prefix}_lock(&$self->{lock});\n"
                             f"    {body};\n    @{prefix}_unlock(&$self->{lock});\n}}")
        family = f"{side}-lock-order" if length == 2 else f"{side}-lock-cycle"
        yield Template(family, "lock-order-inversion", "\n\n".join(items))


def read_apis() -> list[Api]:
    user = read_api("user", None)
    user.templates += lock_cycles("user", "pthread_mutex_t", "pthread_mutex")
    context = read_api("context", "context/kernel/include/kernel.h")
    context.templates += lock_cycles("kernel", "struct mutex", "mutex")
    return [user, context, read_api("life", "life/kernel/kernel.h"),
            read_api("value", "value/kernel/include/rdma.h")]


@dataclass
class Definition:
    """A function or a variable. One in the header is `static inline`."""
    name: str
    head: str
    body: str
    static: bool = True
    file: str = MAIN

    @property
    def is_function(self) -> bool:
        return self.body.startswith("\n{")


@dataclass
class Signature:
    result: str
    parameters: str

    def head(self, name: str) -> str:
        return f"{self.result}{name}({self.parameters})"

    def forward_to(self, callee: str) -> str:
        arguments = [] if self.parameters == "void" else re.findall(r"(\$?\w+)(?:,|$)", self.parameters)
        return f"\n{{\n    {'' if self.result == 'void ' else 'return '}{callee}({', '.join(arguments)});\n}}"

    def do_nothing(self) -> str:
        return "\n{\n}" if self.result == "void " else "\n{\n    return 0;\n}"


@dataclass
class Program:
    api: Api
    template: Template
    faulty: bool
    transformation: str
    seed: int
    types: list[str] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)
    changes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        text = re.sub(r"<%(.*?) ~ (.*?)%>", r"\1" if self.faulty else r"\2", self.template.text)
        for item in text.strip().split("\n\n"):
            if item.endswith("};"):
                self.types.append(item)
                continue
            head, body = item.split("\n", 1)
            self.definitions.append(Definition(split_prototype(head)[0], head.removeprefix("static "),
                                               "\n" + re.sub(r"(?m)^ +\n", "", body), head.startswith("static ")))

    @property
    def expected(self) -> list[str]:
        return [self.template.rule] if self.faulty else []

    def calls(self) -> list[tuple[Definition, re.Match[str]]]:
        return [(caller, call) for caller in self.definitions for call in CALL.finditer(caller.body)]

    def functions(self) -> list[Definition]:
        return [definition for definition in self.definitions if definition.is_function]

    def signature(self, callee: str) -> Signature:
        heads = self.api.prototypes + [function.head for function in self.functions()]
        return dict(map(split_prototype, heads))[callee]

    def add_function(self, signature: Signature, body: str, storage: str = "static") -> str:
        name = f"$step{len(self.definitions)}"
        self.definitions.append(Definition(name, signature.head(name), body, storage != "extern",
                                           HEADER if storage == "inline" else MAIN))
        return name

    def wrap(self, index: int, depth: int, random: Random) -> None:
        caller, call = self.calls()[index]
        signature, callee = self.signature(call[2]), call[2]
        storages = random.choice([["static"], ["extern"], ["inline"], ["static", "extern", "inline"]])
        for _ in range(depth):
            callee = self.add_function(signature, signature.forward_to(callee), random.choice(storages))
        redirect(caller, call, callee)
        self.changes.append(f"{call[2]} in {caller.name} wrapped in {depth} ({', '.join(storages)})")

    def call_through_pointer(self, index: int, random: Random) -> None:
        """The other targets do nothing where the call may be left out, and else do what it does."""
        caller, call = self.calls()[index]
        signature, idle, count = self.signature(call[2]), call[1] == "^", random.randint(1, 10)
        real = signature.forward_to(call[2])
        bodies = [real] + [signature.do_nothing() if idle else real] * count
        random.shuffle(bodies)
        targets = [self.add_function(signature, body) for body in bodies]
        pointer = f"$pointer{len(self.definitions)}"
        through_member = random.random() < 0.5
        if through_member:
            self.types.append(f"struct {pointer}_ops {{ {signature.head('(*$method)')}; }};")
            self.definitions += [Definition(f"{target}_table", f"const struct {pointer}_ops {target}_table",
                                            f" = {{.$method = {target}}};") for target in targets]
            targets = [f"&{target}_table" for target in targets]
        head = f"const struct {pointer}_ops *{pointer}" if through_member else signature.head(f"(*{pointer})")
        self.definitions.append(Definition(pointer, head, f" = {targets[0]};"))
        choices = "".join(f"    if (choice == {i})\n        {pointer} = {target};\n"
                          for i, target in enumerate(targets))
        self.add_function(Signature("void ", "int choice"), f"\n{{\n{choices}}}", "extern")
        redirect(caller, call, f"{pointer}->$method" if through_member else pointer)
        self.changes.append(f"{call[2]} in {caller.name} called through a {'member' if through_member else 'variable'}"
                            f" with {count} more {'idle' if idle else 'like'} targets")

    def move(self, index: int) -> None:
        function = self.functions()[index]
        function.file = MOVED
        self.changes.append(f"{function.name} moved")

    def rename(self, spellings: list[str], random: Random) -> None:
        text = "".join(self.types + [item.head + item.body for item in self.definitions])
        for number, name in enumerate(dict.fromkeys(OWN_NAME.findall(text))):
            self.spellings[name] = random.choice(spellings).format(f"n{number}#")
        self.changes.append(f"renamed to {spellings[0].format('x') if len(spellings) == 1 else 'various names'}")

    def as_c(self, tag: str) -> dict[str, str]:
        """Its part of each file. `tag` sets its names apart from those of other programs."""
        parts: dict[str, list[str]] = {HEADER: list(self.types), MAIN: [], MOVED: []}
        used_in = {file: set(OWN_NAME.findall("".join(item.body for item in self.definitions if item.file == file)))
                   for file in parts}
        bodies = []
        for item in self.definitions:
            if item.file == HEADER:
                storage = "static inline "
            elif item.static and not any(item.name in used_in[file] for file in parts if file != item.file):
                storage = "static "
            else:
                storage = ""
            parts[item.file if storage else HEADER].append(f"{storage or 'extern '}{item.head};")
            bodies.append((item.file, storage + item.head + CALL.sub(r"\2", item.body)))
        for file, body in bodies:
            parts[file].append(body)

        def spell(name: re.Match[str]) -> str:
            return self.spellings.get(name[0], name[0][1:] + "#").replace("#", f"_{tag}")

        return {file: OWN_NAME.sub(spell, "".join(f"{item}\n" for item in items)) for file, items in parts.items()}


def split_prototype(head: str) -> tuple[str, Signature]:
    match = PROTOTYPE.fullmatch(head)
    assert match, head
    return match[2], Signature(match[1], match[3])


def redirect(caller: Definition, call: re.Match[str], callee: str) -> None:
    caller.body = caller.body[:call.start()] + callee + caller.body[call.end():]


def some_of(indexes: Sequence[int], random: Random) -> list[int]:
    """All calls or functions of a small program; a sample of those of a long lock cycle."""
    return sorted(random.sample(indexes, len(indexes) if len(indexes) <= 6 else 2))


TRANSFORMATIONS = ["none", "wrap-few", "wrap-many", "move", "rename", "pointer-idle", "pointer-like", "mixed"]


def variants(original: Program) -> list[Program]:
    """The programs that its transformation makes of an unchanged one. No other program affects them."""
    random = Random(f"{original.seed} {original.transformation} {original.template.text}")
    programs: list[Program] = []

    def fresh() -> Program:
        programs.append(Program(original.api, original.template, original.faulty, original.transformation,
                                original.seed))
        return programs[-1]

    marks = [call[1] for _, call in original.calls()]
    calls = some_of(range(len(marks)), random)
    optional = some_of([index for index, mark in enumerate(marks) if mark == "^"], random)
    needed = some_of([index for index, mark in enumerate(marks) if mark == "@"], random)
    match original.transformation:
        case "none":
            fresh()
        case "wrap-few":
            for index in calls:
                fresh().wrap(index, random.randint(1, 3), random)
        case "wrap-many":
            for index in calls:
                fresh().wrap(index, random.choice([random.randint(4, 12), random.randint(13, 49), 50]), random)
        case "move":
            for index in some_of(range(len(original.functions())), random):
                fresh().move(index)
        case "rename":
            for spelling in SPELLINGS:
                fresh().rename([spelling], random)
            fresh().rename(SPELLINGS + MORE_SPELLINGS, random)
        case "pointer-idle" | "pointer-like":
            for index in optional if original.transformation == "pointer-idle" else needed:
                fresh().call_through_pointer(index, random)
        case "mixed":
            program = fresh()
            if optional:
                program.call_through_pointer(random.choice(optional), random)
            for _ in range(min(3, len(program.calls()))):
                program.wrap(random.randrange(len(program.calls())), random.randint(1, 12), random)
            program.move(random.randrange(len(program.functions())))
            program.rename(SPELLINGS + MORE_SPELLINGS, random)
    return programs


def write_tree(folder: Path, api: Api, programs: list[Program]) -> dict[str, list[int]]:
    """Writes programs into the same three files. Returns, for each line of each, its program's index."""
    folder.mkdir(parents=True)
    if api.stand_in:
        shutil.copy(api.stand_in, folder)
    texts = {HEADER: [api.includes + "\n"], MAIN: [f'#include "{HEADER}"\n'], MOVED: [f'#include "{HEADER}"\n']}
    owners = {file: [-1] * parts[0].count("\n") for file, parts in texts.items()}
    for index, program in enumerate(programs):
        for file, text in program.as_c(f"p{index}").items():
            texts[file].append(text)
            owners[file] += [index] * text.count("\n")
    for file, parts in texts.items():
        (folder / file).write_text("".join(parts))
    return owners
