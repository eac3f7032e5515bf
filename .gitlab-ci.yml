# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The logic is in reports/ci.mk, and docs/ci.md says what to set up once.

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_PIPELINE_SOURCE == "web"

stages: [test, report, publish]

default:
  image: debian:12
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends ca-certificates git make
    - git config --system --add safe.directory "$CI_PROJECT_DIR"

.run:
  stage: test
  timeout: 50m
  variables:
    # GitLab caches only what is inside the project's folder.
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.cache
    # Less than the job's limit, so that a script that hangs still hands in its results.
    RUNNER_SCRIPT_TIMEOUT: 40m
  cache:
    key: downloads-$ARCH
    paths: [.cache/dwarfscope]
    when: always
  artifacts:
    when: always
    paths: [build/results]
    exclude: [build/results/**/gcda/**/*]

guest:
  extends: .run
  parallel:
    matrix:
      # One for each file in vmconfigs/. The report job fails if one is missing.
      - ARCH: [arm, arm64, i386, ppc64le, riscv64, s390x, x86_64]
  script:
    - make setup ci-guest ARCH="$ARCH"

host:
  extends: .run
  script:
    - make setup ci-host

report:
  stage: report
  when: always
  # One at a time on a branch, since each appends to the history.
  resource_group: report-$CI_COMMIT_REF_SLUG
  variables:
    GIT_DEPTH: "0"
  script:
    - make setup ci-report
  coverage: '/merged coverage +\d+\.\d%/'
  artifacts:
    when: always
    expose_as: dashboard
    paths: [build/dashboard/]
    reports:
      junit: build/dashboard/junit.xml
      coverage_report:
        coverage_format: cobertura
        path: build/dashboard/cobertura.xml

pages:
  stage: publish
  dependencies: [report]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: always
  before_script: []
  script:
    - mv build/dashboard public
  artifacts:
    paths: [public]
