driver_dep = declare_dependency(
  link_with: static_library('driver', 'driver.c', dependencies: [support_dep, app_dep]),
  dependencies: [support_dep, app_dep],
)

foreach name : [
  'attributes-pane',
  'comparison-panes',
  'export-dialog',
  'filter-pane',
  'inspect-panes',
  'table-panes',
  'window',
  'window-choosers',
  'window-names',
  'window-notes',
  'window-saved',
  'window-walk',
  'window-workbench',
]
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: driver_dep)
  # They share one display, and so one pointer and one keyboard focus.
  test(name, program, env: test_env, protocol: 'tap', timeout: 300, is_parallel: false)
endforeach
