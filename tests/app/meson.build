foreach name : ['attributes-pane', 'filter-pane']
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: [support_dep, app_dep])
  # They share one display, and so one pointer and one keyboard focus.
  test(name, program, env: test_env, protocol: 'tap', timeout: 300, is_parallel: false)
endforeach
