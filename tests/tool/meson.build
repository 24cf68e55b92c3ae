if is_variable('kfft_command')
  python_tests += {'suite': 'tool', 'depends': [kfft_command, command_documents], 'env': {'KFFT_COMMAND': kfft_command.full_path()}}
endif
