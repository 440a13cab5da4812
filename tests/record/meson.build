scenario = executable(
  'scenario',
  'programs/scenario.c',
  'programs/scenario-calls.c',
  'programs/scenario-messages.c',
  dependencies: [mpe_dep, dependency('threads')],
  override_options: foreign_options,
)
other_host = shared_library('other-host', 'programs/other-host.c', override_options: foreign_options)
other_mpi = executable(
  'other-mpi',
  'programs/other-mpi.c',
  link_with: shared_library(
    'other-mpi',
    'programs/other-mpi.c',
    c_args: '-DLIBRARY',
    override_options: foreign_options,
  ),
  override_options: foreign_options,
)

foreach name : ['record-calls', 'record-command', 'record-waits']
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', 'recorded.c', dependencies: support_dep),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
    depends: [rankline, recorder, scenario, other_host, other_mpi],
  )
endforeach

test(
  'record-time',
  executable(
    'test-record-time',
    'test-record-time.c',
    objects: recorder.extract_objects('rl-record-time.c'),
    dependencies: support_dep,
  ),
  protocol: 'tap',
  timeout: 300,
)
