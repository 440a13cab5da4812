core_sources = files(
  'base/rl-error.c',
  'base/rl-text.c',
  'base/rl-time.c',
)
core_deps = [m_dep, gio_dep, pango_dep, yajl_dep]
core_dep = declare_dependency(
  link_with: static_library('rankline-core', core_sources, dependencies: core_deps),
  include_directories: '.',
  dependencies: core_deps,
)
