name: Bridge compatibility report
description: What the probe found on your Proton Mail Bridge, whether or not it all passed.
labels: [compatibility]
body:
  - type: markdown
    attributes:
      value: |
        Run `drawbridge probe --yes-dedicated-test-account` on an account that holds no real mail.
        `docs/compatibility.md` says what it does there. Read the report before you paste it: issues are public.
  - type: input
    id: bridge
    attributes:
      label: Bridge's version, and your system
    validations:
      required: true
  - type: dropdown
    id: mode
    attributes:
      label: Address mode
      options: [Combined, Split]
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The probe's report
      render: text
    validations:
      required: true
