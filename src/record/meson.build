# Both libraries go into other people's programs, which have no sanitizer's runtime.
foreign_options = ['b_sanitize=none']
mpi_headers_dep = mpi_dep.partial_dependency(compile_args: true, includes: true)

recorder = shared_library(
  'rankline-record',
  'rl-record-call.c',
  'rl-record-clocks.c',
  'rl-record-collectives.c',
  'rl-record-comms.c',
  'rl-record-file.c',
  'rl-record-map.c',
  'rl-record-messages.c',
  'rl-record-mpi.c',
  'rl-record-requests.c',
  'rl-record-session.c',
  'rl-record-settings.c',
  'rl-record-time.c',
  'rl-record-user.c',
  'rl-record-wrappers.c',
  include_directories: includes,
  dependencies: [mpi_headers_dep, dependency('dl'), dependency('threads')],
  gnu_symbol_visibility: 'hidden',
  override_options: foreign_options,
  install: true,
  install_dir: get_option('libdir') / 'rankline',
)

# It takes MPI from the program that it is linked to.
mpe_library = shared_library(
  'rankline-mpe',
  'mpe/rl-mpe.c',
  include_directories: includes,
  dependencies: mpi_headers_dep,
  override_options: foreign_options + ['b_lundef=false'],
  soversion: 0,
  install: true,
  install_dir: get_option('libdir') / 'rankline',
)
mpe_dep = declare_dependency(link_with: mpe_library, include_directories: 'mpe', dependencies: mpi_dep)
install_headers('mpe/mpe.h', 'mpe/mpe_log.h', subdir: 'rankline')

configure_file(
  input: 'rankline-mpe.pc.in',
  output: 'rankline-mpe.pc',
  configuration: {
    'libdir': (get_option('prefix') / get_option('libdir') / 'rankline').replace(' ', '\\ '),
    'includedir': (get_option('prefix') / get_option('includedir') / 'rankline').replace(' ', '\\ '),
    'version': meson.project_version(),
  },
  install_dir: get_option('libdir') / 'pkgconfig',
)

# pkg-config prefers this one, so a build folder on its path works without installing.
configure_file(
  input: 'rankline-mpe.pc.in',
  output: 'rankline-mpe-uninstalled.pc',
  configuration: {
    'libdir': meson.current_build_dir().replace(' ', '\\ '),
    'includedir': (meson.current_source_dir() / 'mpe').replace(' ', '\\ '),
    'version': meson.project_version(),
  },
)
