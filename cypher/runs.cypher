// Each learner's last run. Its parameters and figures are JSON; `inputs` stands for the sources.
MATCH (r:KbRun)
RETURN r.step AS step, r.parameters AS parameters, r.report AS figures, r.inputs AS inputs
ORDER BY step
