project(
  'rankline',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
app_id = 'org.rankline.Rankline'

# The version pins let one source build without warnings on Debian 12 and on current GTK.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DG_LOG_DOMAIN="Rankline"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  # Times in a mapped file are unchecked: nonsense there must give nonsense, not undefined behaviour.
  '-fwrapv',
  cc.get_supported_arguments(
    # Records pass from call to call as small structs. Reading two fields with one vector load
    # stalls on the separate stores that have just written them.
    '-fno-tree-slp-vectorize',
    '-Wconversion',
    '-Wno-sign-conversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

m_dep = cc.find_library('m')
gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
pango_dep = dependency('pangocairo', include_type: 'system')
zlib_dep = dependency('zlib', include_type: 'system')
yajl_dep = dependency('yajl', include_type: 'system')
otf2_dep = dependency(
  'otf2',
  version: '>= 3.0',
  required: get_option('otf2'),
  include_type: 'system',
)
mpi_dep = dependency(
  'mpich',
  version: '>= 4.0',
  required: get_option('mpi'),
  include_type: 'system',
)
adw_dep = dependency(
  'libadwaita-1',
  version: '>= 1.2',
  required: get_option('gui'),
  include_type: 'system',
)

config = configuration_data()
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('RL_APP_ID', app_id)
config.set_quoted('RL_DATA_DIR', get_option('prefix') / get_option('datadir'))
config.set_quoted('RL_LIBRARY_DIR', get_option('prefix') / get_option('libdir') / 'rankline')
config.set_quoted('RL_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('RL_VERSION', meson.project_version())
config.set10('RL_HAVE_GUI', adw_dep.found())
config.set10('RL_HAVE_MPI', mpi_dep.found())
config.set10('RL_HAVE_OTF2', otf2_dep.found())
configure_file(output: 'config.h', configuration: config)

subdir('po')
subdir('src')
if mpi_dep.found()
  subdir('src/record')
endif

rankline = executable(
  'rankline',
  'src/main.c',
  dependencies: adw_dep.found() ? app_dep : core_dep,
  install: true,
)

if mpi_dep.found()
  heat = executable(
    'heat',
    'src/record/example/heat.c',
    dependencies: [m_dep, mpe_dep],
    override_options: foreign_options,
  )
  install_data('src/record/example/heat.c', install_dir: get_option('datadir') / 'rankline/samples')
endif

subdir('data')
subdir('tests')
