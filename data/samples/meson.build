# The samples are recorded CLOG2 logs, stored with the settings that each was run with.
samples = []
foreach name, settings : {
  'heat-good': ['command=heat 50', 'slowdown=1.0'],
  'heat-slow': ['command=heat 50 5 1.8', 'slowdown=1.8', 'slow_rank=5'],
}
  arguments = []
  foreach setting : settings + ['ranks=8', 'steps=50', 'mpi=MPICH 4.0.2', 'tracer=MPE 2.4.9']
    arguments += ['--attr', setting]
  endforeach
  samples += custom_target(
    input: name + '.clog2',
    output: name + '.h5',
    command: [rankline, 'convert', '@INPUT@', '@OUTPUT@', arguments],
    build_by_default: true,
    install: true,
    install_dir: get_option('datadir') / 'rankline' / 'samples',
  )
endforeach
