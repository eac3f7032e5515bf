# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The jobs of .github/workflows/test.yml and .gitlab-ci.yml, so that those files hold no logic.

INCLUDES.ci-guest := check
INCLUDES.ci-host := lint unit selftest
INCLUDES.ci-report := dashboard

# The branch that keeps the history between pipelines, and where to push it.
HISTORY_BRANCH ?= dashboard-history
HISTORY_REMOTE ?= origin
export HISTORY_REMOTE

# GitHub takes a line of output such as ::error:: for a command, whoever printed it.
NO_COMMANDS = [ -z "$$GITHUB_ACTIONS" ] || { read -r token </proc/sys/kernel/random/uuid; \
	echo "::stop-commands::$$token"; trap 'echo "::$$token::"' EXIT; };

.PHONY: ci-matrix ci-guest ci-host ci-report
ci-matrix:
	@echo 'arches=[$(subst " ","$(comma)",$(ALL_ARCHES:%="%"))]'

# Another architecture may be the one that runs a changed line, so only ci-report gates those.
## ci-guest ARCH= [SHARD=]: a CI job that runs one guest
ci-guest:
	$(Q)$(NO_COMMANDS) $(MAKE) check BASE=none

## ci-host: the CI job that runs lint, unit and selftest
ci-host:
	$(Q)$(NO_COMMANDS) $(MAKE) -k lint unit selftest

# A HISTORY= of the user's own is never replaced, and only a CI job pushes.
ifeq ($(origin HISTORY),undefined)
CI_HISTORY := $(O)/ci-history.jsonl
FETCH_HISTORY := reports/history-branch fetch $(HISTORY_BRANCH) $(CI_HISTORY)
PUSH_HISTORY := $(if $(GITHUB_ACTIONS)$(GITLAB_CI), \
	reports/history-branch push $(HISTORY_BRANCH) $(CI_HISTORY))
endif

## ci-report: the CI job that merges all results, gates them, and keeps the history
ci-report:
	+$(Q)$(NO_COMMANDS) status=0; \
	$(or $(FETCH_HISTORY),:) || status=1; \
	$(MAKE) $(PARALLEL) verdict GATE_RUNS='$(ALL_ARCHES) $(OTHER_RUNS)' \
		$(CI_HISTORY:%=HISTORY=%) || status=1; \
	[ -z "$$GITHUB_STEP_SUMMARY" ] || cat $(DASHBOARD)/summary.md >>"$$GITHUB_STEP_SUMMARY"; \
	$(or $(PUSH_HISTORY),:) && exit $$status
