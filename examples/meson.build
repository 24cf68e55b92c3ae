subdir('dft_race')
