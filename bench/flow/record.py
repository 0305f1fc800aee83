"""Runs one expression, and prints the calls that it makes between the files of one package."""

import ast
import functools
import inspect
import json
import os
import sys
import sysconfig

subject = json.load(sys.stdin)
root = sysconfig.get_paths()["stdlib"]
package = os.path.join(root, subject["package"], "")
recorded = []
# Frames that wait for a built-in. What `sort` calls back is not written as a call.
in_builtin = set()
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


@functools.cache
def calls_in(path):
    with open(path, "rb") as source:
        return [node for node in ast.walk(ast.parse(source.read())) if isinstance(node, ast.Call)]


def written_name(call):
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def note_call(frame, event, _argument):
    if event.startswith("c_"):
        (in_builtin.add if event == "c_call" else in_builtin.discard)(frame)
    caller = frame.f_back
    if event != "call" or not caller or caller in in_builtin:
        return
    if not caller.f_code.co_filename.startswith(package):
        return
    code = frame.f_code
    first = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
    owner = first if code.co_name == "__new__" else type(first)
    recorded.append((caller.f_code, caller.f_lasti, code, owner))


def call_behind(caller, instruction, callee):
    """The call in the source that started the callee, if one did."""
    line, end_line, _, end_column = list(caller.co_positions())[instruction // 2]
    for call in calls_in(caller.co_filename):
        if callee.co_flags & RESUMABLE:
            # A generator or coroutine starts at the `for` or `await` around its call.
            if line <= call.lineno <= end_line and written_name(call) == callee.co_name:
                return call
        elif (call.end_lineno, call.end_col_offset) == (end_line, end_column):
            return call
    return None


def describe(caller, instruction, callee, owner):
    call = call_behind(caller, instruction, callee)
    if not call:
        return None
    name, path = callee.co_name, callee.co_filename
    if name != written_name(call) and name in ("__init__", "__new__"):
        name, path = owner.__name__, getattr(sys.modules.get(owner.__module__), "__file__", "")
    elif name != written_name(call) and name.startswith("__") and name != "__call__":
        return None  # As when `len(x)` runs `__len__`.
    if not path.startswith(package) or path == caller.co_filename:
        return None
    return {
        "from": os.path.relpath(caller.co_filename, root),
        "to": os.path.relpath(path, root),
        "line": call.func.end_lineno,
        "name": "" if name == "<lambda>" else name,
    }


names = {"__name__": "__main__"}
exec(subject["setup"], names)
sys.setprofile(note_call)
eval(subject["run"], names)
sys.setprofile(None)

calls = [describe(*call) for call in dict.fromkeys(recorded)]
json.dump({"root": root, "calls": [call for call in calls if call]}, sys.stdout)
