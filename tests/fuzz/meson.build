# Whole, so that fuzz-guard.c comes before the guard that it replaces.
fuzz_dep = declare_dependency(
  link_whole: static_library(
    'rankline-fuzz-targets',
    'fuzz-clog.c',
    'fuzz-edits.c',
    'fuzz-exercise.c',
    'fuzz-guard.c',
    'fuzz-hdf5.c',
    'fuzz-json.c',
    'fuzz-recording.c',
    'fuzz-typed.c',
    'fuzz.c',
    dependencies: support_dep,
  ),
  dependencies: support_dep,
)

foreach name : ['cuts', 'fuzz']
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: fuzz_dep)
  test(name, program, env: test_env, protocol: 'tap', timeout: 300)
endforeach

# Only clang can link it; `./dev fuzz` asks for it.
executable(
  'rankline-fuzz',
  'fuzz-main.c',
  link_args: '-fsanitize=fuzzer',
  dependencies: fuzz_dep,
  build_by_default: false,
)
