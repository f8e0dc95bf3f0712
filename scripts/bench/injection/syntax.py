"""Clang's syntax tree of one file, read lazily through libclang's C interface."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CDLL, CFUNCTYPE, POINTER, Structure, byref
from ctypes import c_char_p, c_int, c_longlong, c_uint, c_void_p
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from typing import Any

from lib.checkout import Unit


class Kind(IntEnum):
    """CXCursorKind."""

    FUNCTION = 8
    VARIABLE = 9
    PARAMETER = 10
    METHOD = 21
    CONSTRUCTOR = 24
    DESTRUCTOR = 25
    FUNCTION_TEMPLATE = 30
    IMPLICIT = 100
    NAME = 101
    MEMBER = 102
    CALL = 103
    PARENTHESES = 111
    UNARY = 112
    BINARY = 114
    COMPOUND_ASSIGNMENT = 115
    CAST = 117
    STATIC_CAST = 124
    REINTERPRET_CAST = 126
    CONST_CAST = 127
    LAMBDA = 144
    BLOCK = 202
    IF = 205
    SWITCH = 206
    WHILE = 207
    DO = 208
    FOR = 209
    RANGE_FOR = 225


CASTS = (Kind.CAST, Kind.STATIC_CAST, Kind.REINTERPRET_CAST, Kind.CONST_CAST)
LOOPS = (Kind.WHILE, Kind.DO, Kind.FOR, Kind.RANGE_FOR)
FUNCTIONS = (
    *(Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.DESTRUCTOR),
    *(Kind.FUNCTION_TEMPLATE, Kind.LAMBDA),
)
PREPROCESSING = range(500, 504)
# CXTypeKind
CATEGORIES = {
    **dict.fromkeys((4, 5, 13, 14), "character"),
    **dict.fromkeys((8, 9, 10, 11, 16, 17, 18, 19), "integer"),
    **dict.fromkeys((21, 22, 23), "real"),
    **dict.fromkeys((103, 104), "reference"),
    **dict.fromkeys((112, 114, 115), "array"),
    101: "pointer",
}
NEXT_SIBLING = 1
ERROR_SEVERITY = 3
RECORD_PREPROCESSING = 1


class CXCursor(Structure):
    _fields_ = [("kind", c_int), ("xdata", c_int), ("data", c_void_p * 3)]


class CXType(Structure):
    _fields_ = [("kind", c_int), ("data", c_void_p * 2)]


class CXLocation(Structure):
    _fields_ = [("data", c_void_p * 2), ("place", c_uint)]


class CXRange(Structure):
    _fields_ = [("data", c_void_p * 2), ("begin", c_uint), ("end", c_uint)]


class CXRangeList(Structure):
    _fields_ = [("count", c_uint), ("ranges", POINTER(CXRange))]


Visitor = CFUNCTYPE(c_int, CXCursor, CXCursor, c_void_p)
# The result, then the parameters.
SIGNATURES: dict[str, list[Any]] = {
    "createIndex": [c_void_p, c_int, c_int],
    "disposeIndex": [None, c_void_p],
    "parseTranslationUnit": [
        *(c_void_p, c_void_p, c_char_p, POINTER(c_char_p), c_int),
        *(c_void_p, c_uint, c_uint),
    ],
    "disposeTranslationUnit": [None, c_void_p],
    "getNumDiagnostics": [c_uint, c_void_p],
    "getDiagnostic": [c_void_p, c_void_p, c_uint],
    "getDiagnosticSeverity": [c_int, c_void_p],
    "getFile": [c_void_p, c_void_p, c_char_p],
    "getSkippedRanges": [POINTER(CXRangeList), c_void_p, c_void_p],
    "disposeSourceRangeList": [None, POINTER(CXRangeList)],
    "getTranslationUnitCursor": [CXCursor, c_void_p],
    "visitChildren": [c_uint, CXCursor, Visitor, c_void_p],
    "getCursorReferenced": [CXCursor, CXCursor],
    "Cursor_hasVarDeclGlobalStorage": [c_int, CXCursor],
    "getCursorExtent": [CXRange, CXCursor],
    "getRangeStart": [CXLocation, CXRange],
    "getRangeEnd": [CXLocation, CXRange],
    "getFileLocation": [None, CXLocation, *[c_void_p] * 4],
    "getCursorType": [CXType, CXCursor],
    "getCanonicalType": [CXType, CXType],
    "getPointeeType": [CXType, CXType],
    "getArrayElementType": [CXType, CXType],
    "Type_getSizeOf": [c_longlong, CXType],
}


@cache
def clang() -> CDLL:
    folder = subprocess.check_output(["llvm-config-22", "--libdir"], text=True)
    library = CDLL(f"{folder.strip()}/libclang.so")
    for name, (result, *parameters) in SIGNATURES.items():
        function = getattr(library, f"clang_{name}")
        function.restype, function.argtypes = result, parameters
    return library


@dataclass(frozen=True)
class Type:
    category: str
    size: int | None
    # What a pointer points to or an array holds.
    inner: "Type | None"


def read_type(raw: CXType) -> Type:
    raw = clang().clang_getCanonicalType(raw)
    category = CATEGORIES.get(raw.kind, "other")
    inner = None
    if category == "pointer":
        inner = read_type(clang().clang_getPointeeType(raw))
    elif category == "array":
        inner = read_type(clang().clang_getArrayElementType(raw))
    size = -1 if category == "other" else clang().clang_Type_getSizeOf(raw)
    return Type(category, size if size >= 0 else None, inner)


def read_place(location: CXLocation) -> tuple[int | None, int]:
    file, offset = c_void_p(), c_uint()
    clang().clang_getFileLocation(location, byref(file), None, None, byref(offset))
    return file.value, offset.value


def read_range(extent: CXRange) -> tuple[int | None, int, int]:
    file, begin = read_place(clang().clang_getRangeStart(extent))
    return file, begin, read_place(clang().clang_getRangeEnd(extent))[1]


class Node:
    def __init__(self, cursor: CXCursor, parent: "Node | None") -> None:
        self.cursor, self.parent = cursor, parent
        self.kind: int = cursor.kind
        extent = clang().clang_getCursorExtent(cursor)
        self.file, self.begin, self.end = read_range(extent)

    @cached_property
    def children(self) -> list["Node"]:
        found = []

        def visit(child: CXCursor, _parent: CXCursor, _data: object) -> int:
            if child.kind not in PREPROCESSING:
                found.append(Node(child, self))
            return NEXT_SIBLING

        clang().clang_visitChildren(self.cursor, Visitor(visit), None)
        return [child for child in found if child.file == self.file]

    @property
    def type(self) -> Type:
        declared = read_type(clang().clang_getCursorType(self.cursor))
        # libclang gives a parameter the array type that it was written with.
        if declared.category == "array" and self.declaration.kind == Kind.PARAMETER:
            return Type("pointer", None, declared.inner)
        return declared

    @property
    def declaration(self) -> "Node":
        return Node(clang().clang_getCursorReferenced(self.cursor), None)

    @property
    def has_static_storage(self) -> bool:
        return bool(clang().clang_Cursor_hasVarDeclGlobalStorage(self.cursor) == 1)

    def without_casts(self) -> "Node":
        node = self
        while node.kind in (*CASTS, Kind.IMPLICIT, Kind.PARENTHESES) and node.children:
            node = node.children[-1]
        return node

    def holds(self, offset: int) -> bool:
        return self.begin <= offset < self.end

    def around(self, offset: int) -> Iterator["Node"]:
        """The nodes below that hold the offset, each before its own children."""
        for child in self.children:
            if child.holds(offset):
                yield child
                yield from child.around(offset)

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent


@dataclass(frozen=True)
class Tree:
    root: Node
    # What the preprocessor left out.
    skipped: list[tuple[int, int]]


def has_errors(parsed: int) -> bool:
    return any(
        clang().clang_getDiagnosticSeverity(clang().clang_getDiagnostic(parsed, index))
        >= ERROR_SEVERITY
        for index in range(clang().clang_getNumDiagnostics(parsed))
    )


def read_tree(parsed: int, unit: Unit) -> Tree:
    root = Node(clang().clang_getTranslationUnitCursor(parsed), None)
    root.file = clang().clang_getFile(parsed, bytes(unit.file))
    listed = clang().clang_getSkippedRanges(parsed, root.file)
    ranges = [listed.contents.ranges[i] for i in range(listed.contents.count)]
    skipped = [read_range(each)[1:] for each in ranges]
    clang().clang_disposeSourceRangeList(listed)
    return Tree(root, skipped)


@contextmanager
def parse(unit: Unit) -> Iterator[Tree | None]:
    """None if the file does not compile. The nodes die with the block."""
    # -working-directory makes libclang change this whole process's folder.
    flags = [*unit.flags, "-w", "-Xclang", f"-working-directory={unit.folder}"]
    words = (c_char_p * len(flags))(*(flag.encode() for flag in flags))
    index = clang().clang_createIndex(0, 0)
    parsed = clang().clang_parseTranslationUnit(
        index, bytes(unit.file), words, len(flags), None, 0, RECORD_PREPROCESSING
    )
    try:
        yield read_tree(parsed, unit) if parsed and not has_errors(parsed) else None
    finally:
        clang().clang_disposeTranslationUnit(parsed)
        clang().clang_disposeIndex(index)
