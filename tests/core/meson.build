foreach name : [
  'attribute-diff',
  'clog',
  'commands',
  'compare',
  'corpus',
  'durations',
  'event-table',
  'filter',
  'h5-attributes',
  'index',
  'matcher',
  'navigation',
  'saved-view',
  'scene',
  'spread',
  'stored',
  'text',
  'time',
  'traffic',
  'view',
  'workbench',
]
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep)
  test(name, program, env: test_env, protocol: 'tap', timeout: 300, depends: rankline)
endforeach
