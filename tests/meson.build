test_env = environment(
  {
    'G_TEST_SRCDIR': meson.current_source_dir(),
    'G_TEST_BUILDDIR': meson.current_build_dir(),
    'GSETTINGS_BACKEND': 'memory',
    'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data',
    'LANGUAGE': '',
    'LC_ALL': 'C.UTF-8',
    'XDG_STATE_HOME': meson.current_build_dir() / 'state',
    'RANKLINE': rankline.full_path(),
  },
)

# Debian's plain names may lead to Open MPI.
foreach name : mpi_dep.found() ? ['mpiexec', 'mpifort', 'mpicxx'] : []
  program = find_program(name + '.mpich', name, required: false)
  test_env.set(name.to_upper(), program.found() ? program.full_path() : name + '.mpich')
endforeach

subdir('support')
subdir('core')
subdir('fuzz')
subdir('bench')
subdir('install')
if mpi_dep.found()
  subdir('record')
endif
if adw_dep.found()
  subdir('app')
endif
