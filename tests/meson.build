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

subdir('support')
subdir('core')
subdir('bench')
subdir('install')
if adw_dep.found()
  subdir('app')
endif
