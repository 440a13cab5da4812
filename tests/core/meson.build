foreach name : [
  'attribute-diff',
  'clog',
  'commands',
  'corpus',
  'event-table',
  'filter',
  'h5-attributes',
  'index',
  'matcher',
  'scene',
  'stored',
  'text',
  'time',
  'view',
]
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep)
  test(name, program, env: test_env, protocol: 'tap', timeout: 300, depends: rankline)
endforeach
