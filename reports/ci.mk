# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The jobs of .github/workflows/test.yml and .gitlab-ci.yml, so that those files hold no logic.

INCLUDES.ci-guest := check
INCLUDES.ci-host := lint unit selftest
INCLUDES.ci-report := dashboard

# The branch that keeps the history between pipelines, and where to push it.
HISTORY_BRANCH ?= dashboard-history
HISTORY_REMOTE ?= origin
export HISTORY_REMOTE

.PHONY: ci-matrix ci-guest ci-host ci-report
ci-matrix:
	@echo 'arches=[$(subst " ","$(comma)",$(ALL_ARCHES:%="%"))]'

# Another architecture may be the one that runs a changed line, so only ci-report gates those.
## ci-guest ARCH= [SHARD=]: a CI job that runs one guest
ci-guest:
	$(Q)$(MAKE) check BASE=none

## ci-host: the CI job that runs lint, unit and selftest
ci-host:
	$(Q)$(MAKE) -k lint unit selftest

## ci-report: the CI job that merges all results, gates them, and keeps the history
ci-report:
	+$(Q)status=0; \
	reports/history-branch fetch $(HISTORY_BRANCH) $(call quote,$(HISTORY)) || status=1; \
	$(MAKE) $(PARALLEL) verdict GATE_RUNS='$(ALL_ARCHES) $(OTHER_RUNS)' || status=1; \
	[ -z "$$GITHUB_STEP_SUMMARY" ] || cat $(DASHBOARD)/summary.md >>"$$GITHUB_STEP_SUMMARY"; \
	reports/history-branch push $(HISTORY_BRANCH) $(call quote,$(HISTORY)) && exit $$status
