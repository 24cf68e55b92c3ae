python_tests += {'suite': 'hosts'}
