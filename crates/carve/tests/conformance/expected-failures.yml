# The scenarios of the MCP conformance suite that do not apply to Carve, and why.
# The run fails if one of them passes, or any other fails.
server:
  # Carve does not declare `logging`.
  - logging-set-level
  - tools-call-with-logging
  # Nor `completions`.
  - completion-complete
  # Nor `prompts`.
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - input-required-result-non-tool-request
  - caching:sep-2549-prompts-list-caching-hints
  # Nor `resources.subscribe`.
  - resources-subscribe
  - resources-unsubscribe

  # These read the suite's own `test://` resources.
  - resources-read-text
  - resources-read-binary
  - resources-templates-read

  # These call the suite's own tools, such as `test_image_content`.
  - tools-call-image
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  - tools-call-with-progress
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - json-schema-2020-12
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - input-required-result-basic-elicitation
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-request-state
  - input-required-result-multiple-input-requests
  - input-required-result-multi-round
  - input-required-result-missing-input-response
  - input-required-result-result-type
  - input-required-result-tampered-state
  - input-required-result-capability-check
  - input-required-result-validate-input
