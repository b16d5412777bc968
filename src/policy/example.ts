/** Shown where a user has no policy yet. */
export const EXAMPLE_POLICY = `builtin:
  git-force-push: review
rules:
  - id: large-refund
    when: tool == "refund_payment" && args.amount > 500
    action: review
    reason: Refunds above 500 need approval`;
