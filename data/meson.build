datadir = get_option('datadir')

subdir('samples')

configure_file(
  input: 'rankline.1.in',
  output: 'rankline.1',
  configuration: {'version': meson.project_version()},
  install_dir: get_option('mandir') / 'man1',
)
install_data(
  'rankline.bash',
  rename: 'rankline',
  install_dir: datadir / 'bash-completion' / 'completions',
)

if not adw_dep.found()
  subdir_done()
endif

gnome = import('gnome')
schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0' / 'schemas')

desktop_files = [
  i18n.merge_file(
    input: app_id + '.desktop.in',
    output: app_id + '.desktop',
    type: 'desktop',
    po_dir: '../po',
    install: true,
    install_dir: datadir / 'applications',
  ),
  i18n.merge_file(
    input: app_id + '.mime.xml.in',
    output: app_id + '.xml',
    po_dir: '../po',
    data_dirs: '../po',
    install: true,
    install_dir: datadir / 'mime' / 'packages',
  ),
]

icons = datadir / 'icons' / 'hicolor'
install_data('../ui/icons/scalable/apps' / app_id + '.svg', install_dir: icons / 'scalable' / 'apps')
install_data(app_id + '-symbolic.svg', install_dir: icons / 'symbolic' / 'apps')

# AppStream takes only web addresses for screenshots. Without one they stay in a comment.
url = get_option('screenshot_url')
metainfo = configure_file(
  input: app_id + '.metainfo.xml.in',
  output: 'english.metainfo.xml',
  configuration: {'url': url, 'hide': url == '' ? '<!--' : '', 'end_hide': url == '' ? '-->' : ''},
)
desktop_files += i18n.merge_file(
  input: metainfo,
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)

# A system that lacks one of these programs has no such cache to refresh.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
