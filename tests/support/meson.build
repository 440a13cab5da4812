support_dep = declare_dependency(
  link_with: static_library(
    'rankline-test-support',
    'rl-test-clog.c',
    'rl-test-dump.c',
    'rl-test-excess.c',
    'rl-test-export.c',
    'rl-test-files.c',
    'rl-test-manual.c',
    'rl-test-program.c',
    'rl-test-run.c',
    'rl-test-scene.c',
    'rl-test-table.c',
    otf2_dep.found() ? ['rl-test-otf2.c'] : [],
    dependencies: core_dep,
  ),
  include_directories: include_directories('.'),
  dependencies: core_dep,
)
