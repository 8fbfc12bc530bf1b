name: Bug
description: Something does not work as the manual says.
labels: [bug]
body:
  - type: markdown
    attributes:
      value: |
        Issues are public: paste no mail, addresses or passwords. If an agent did what policy forbids, report it
        in private instead, under **Security**.
  - type: textarea
    id: steps
    attributes:
      label: What did you do, and what happened?
      description: Say what you expected too, and whether it happens with `drawbridge-app --demo`.
    validations:
      required: true
  - type: input
    id: client
    attributes:
      label: MCP client and version
  - type: textarea
    id: diagnostics
    attributes:
      label: Diagnostics
      description: What `drawbridge diagnostics` prints. If it does not run, give your system and Drawbridge's version.
      render: text
    validations:
      required: true
