<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="1" failures="0" disabled="0" errors="0" time="0.034" timestamp="2027-01-02T19:48:49.927" name="AllTests">
  <testsuite name="Manual" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0.034" timestamp="2027-01-02T19:48:49.928">
    <testcase name="HasEveryFigureOfBothMetersWithItsUnit" file="/work/wt/ci/build-address/../tests/manual/figures_test.cpp" line="26" status="run" result="completed" time="0.025" timestamp="2027-01-02T19:48:49.928" classname="Manual" />
  </testsuite>
</testsuites>
