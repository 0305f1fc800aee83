# Plenum's configuration. Every key is optional, and secrets come from the environment only.
# `plenum doctor` checks this file and the services that it names.

docs_dir: docs
time_zone: UTC

# Without a model, architect, security and pragmatist review by rules.
# Hosted models need ANTHROPIC_API_KEY or OPENAI_API_KEY; a local server needs no key.
# providers:
#   local: { kind: openai-compatible, base_url: http://127.0.0.1:11434/v1 }
# default_model: local/llama3

# Any program can take part: it reads the discussion on stdin and prints a JSON reply.
# participants:
#   linter: { kind: command, command: [node, tools/lint.js], timeout: PT2M }

# Each feedback round gets an issue in this repository. It needs GITHUB_TOKEN, or an App.
# github: { repo: acme/docs }
# On Gitea, set GITEA_TOKEN and write this in its place:
# `gitea: { repo: acme/docs, base_url: https://git.example.com }`

# To decide on pull requests, add `store: github` or `store: gitea`, and give a kind of document
# `pull_requests: true` under `kinds`.

# rounds:
#   stakeholders: [ann, bo]
#   reminders: [PT48H, PT24H]
#   signoff: { type: count, minimum_approvals: 2 }

# The rule under `rounds` is a default, which a round's owner may replace. Under a kind, `signoff`
# and `final_comment_period` are a binding policy, which no request can weaken.

# People sign in through github, gitea or oidc. It needs SIGN_IN_CLIENT_SECRET.
# public_url: https://plenum.example.com
# sign_in: { provider: github, client_id: ID, allow: { logins: [ann], groups: [acme/reviewers] } }

# people:
#   ann: { email: ann@example.com, aliases: [Ann Lee] }
#   bo: { time_zone: Asia/Tokyo, away: [{ from: 2030-07-01, until: 2030-07-14, delegate: cy }] }
# admins: [ann]
