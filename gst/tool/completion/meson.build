# Bash looks for a file with the command's own name, which is why this has a folder to itself.
command_documents += custom_target('kfft-completion',
  command: [kfft_command, '--bash-completion'],
  capture: true,
  output: 'kfft',
  install: true,
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
