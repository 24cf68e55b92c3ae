if is_variable('kfft_command')
  python_tests += {
    'suite': 'tool',
    'depends': [kfft_command, command_documents, libkfft],
    'env': {'KFFT_COMMAND': kfft_command.full_path()} + get_variable('python_package_env', {}),
  }
endif
