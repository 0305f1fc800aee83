import { words, type LibraryCalls } from '../library-calls.js';

/** Of strings, bytes, numbers, collections, files, generators and exceptions. */
export const BUILTIN_METHODS = words(`
  __init__ __new__ __repr__ __str__ add add_note append as_integer_ratio bit_count bit_length
  capitalize casefold center clear close conjugate copy count decode detach difference
  difference_update discard encode endswith expandtabs extend fileno find flush format format_map
  from_bytes fromhex fromkeys get getvalue hex index insert intersection intersection_update
  is_integer isalnum isalpha isascii isatty isdecimal isdigit isdisjoint isidentifier islower
  isnumeric isprintable isspace issubset issuperset istitle isupper items join keys ljust lower
  lstrip maketrans partition peek pop popitem read read1 readable readinto readinto1 readline
  readlines reconfigure remove removeprefix removesuffix replace reverse rfind rindex rjust
  rpartition rsplit rstrip seek seekable send setdefault sort split splitlines startswith strip
  swapcase symmetric_difference symmetric_difference_update tell throw title to_bytes translate
  truncate union update upper values with_traceback writable write writelines zfill`);

export const LIBRARY_CALLS: LibraryCalls = {
  adds: words('add append appendleft insert put setdefault'),
  merges: words('extend update'),
  takes: words('get pop popleft setdefault'),
  keeps: words('copy values'),
  copies: words('iter list partial reversed set sorted tuple'),
  pairs: words('enumerate items'),
};

/** Functions that call the function that they are handed. */
export const INVOKERS = words(`
  add_task call_soon filter map reduce run_in_executor run_in_threadpool starmap submit to_thread`);

/** Keywords under which a function is handed over to be called. */
export const INVOKING_KEYWORDS = words('key target');

/** Functions that end the program. */
export const EXITS = words('exit os._exit os.abort quit sys.exit');

/** Functions that load the module that their argument names. */
export const IMPORTERS = words('__import__ import_module importlib.import_module');

/** Celery's ways to call a task. */
export const TASK_STARTERS = words('apply_async delay');

/** What `Name()` runs, in order. */
export const CONSTRUCTORS = ['__new__', '__init__', '__post_init__'];
