driver_dep = declare_dependency(
  link_with: static_library('driver', 'driver.c', 'controls.c', dependencies: [support_dep, app_dep]),
  dependencies: [support_dep, app_dep, dependency('x11')],
)

# Now and then the walk meets leaks of GTK's dialogs, which no suppression can name with the quick
# unwinder. The other tests look for leaks.
walk_env = test_env
walk_env.append('ASAN_OPTIONS', 'detect_leaks=0', separator: ':')

foreach name : [
  'attributes-pane',
  'comparison-panes',
  'export-dialog',
  'filter-pane',
  'inspect-panes',
  'launcher',
  'table-panes',
  'window',
  'window-choosers',
  'window-names',
  'window-notes',
  'window-popovers',
  'window-reload',
  'window-saved',
  'window-size',
  'window-tooltips',
  'window-waits',
  'window-walk',
  'window-workbench',
]
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: driver_dep)
  env = name == 'window-walk' ? walk_env : test_env
  # They share one display, and so one pointer and one keyboard focus.
  test(
    name,
    program,
    env: env,
    protocol: 'tap',
    timeout: 300,
    is_parallel: false,
    depends: [rankline, catalogues, samples, schemas],
  )
endforeach
