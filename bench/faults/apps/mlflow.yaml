# An exam: do not read this file while you work on what explore finds.
#
# A tracking server on SQLite with no accounts, two experiments of four runs each, and two registered models.
# Its pages are routes in the address's fragment.
app: MLflow
version: "2.22"
use: exam
url: http://127.0.0.1:7434/
faults:
  - id: experiment-location-lost
    about: A new experiment gets the default artifact location, whichever was entered.
    law: kept
    request: POST .*/mlflow/experiments/create
    change: [{ field: artifact_location, if: ., drop: true }]
    expect: { route: &experiments '/experiments|:\d+/(#/)?$', field: artifact.location }

  - id: experiment-rename-swallowed
    about: Renaming an experiment closes the dialog, but it keeps its name.
    law: kept
    request: POST .*/mlflow/experiments/update
    answer: { status: 200, json: {} }
    expect: { route: *experiments, field: name }

  - id: experiment-description-loses-script
    about: Characters outside Latin-1 in an experiment's description become question marks.
    law: kept-at-the-edges
    request: POST .*/mlflow/experiments/set-experiment-tag
    when: { key: note }
    change: [{ field: value, replace: ['[^\x00-\xff]', "?"] }]
    expect: { route: *experiments, field: description|note|value|text }

  - id: experiment-delete-swallowed
    about: Deleting an experiment closes the dialog, but it stays.
    law: gone
    request: POST .*/mlflow/experiments/delete
    answer: { status: 200, json: {} }
    expect: { route: *experiments }

  - id: run-order-reversed
    about: Runs that are sorted by name come in the opposite order.
    law: ordered
    request: POST .*/mlflow/runs/search
    when: { order_by: runName|run_name }
    change:
      - { field: order_by, replace: [" ASC$", " desc"] }
      - { field: order_by, replace: [" DESC$", " asc"] }
    expect: { route: *experiments }

  - id: model-description-cut
    about: A model's description is cut after 200 characters.
    law: kept-at-the-edges
    request: PATCH .*/mlflow/registered-models/update
    change: [{ field: description, truncate: 200 }]
    expect: { route: /models, field: description|note|text }

  - id: tag-value-lost
    about: A tag of a model or a prompt is saved without its value.
    law: kept
    request: POST .*/mlflow/registered-models/set-tag
    change: [{ field: value, set: "" }]
    expect: { route: /models|/prompts, field: value }

  - id: tag-delete-swallowed
    about: A tag that is removed from a model or a prompt comes back.
    law: gone
    request: DELETE .*/mlflow/registered-models/delete-tag
    answer: { status: 200, json: {} }
    expect: { route: /models|/prompts, field: tag|key|value }

  - id: model-search-ignored
    about: A search in the models lists all of them.
    law: found
    request: GET .*/mlflow/registered-models/search
    change: [{ field: filter, if: "^(?!.*is_prompt)name ilike", set: "" }]
    expect: { route: "#/models" }

  - id: model-order-stuck
    about: Models that are sorted by name, descending, still ascend.
    law: ordered
    request: GET .*/mlflow/registered-models/search
    change: [{ field: order_by, replace: [^name DESC, name ASC] }]
    expect: { route: "#/models" }

  - id: prompt-search-finds-nothing
    about: A search in the prompts finds none.
    law: found
    request: GET .*/mlflow/registered-models/search
    change: [{ field: filter, if: is_prompt, replace: ["(ILIKE '%)", $1~] }]
    expect: { route: /prompts }

  - id: prompt-version-made-twice
    about: One save makes two versions of a prompt.
    law: made-once
    request: &new-version POST .*/mlflow/model-versions/create
    when: &of-prompt { tags.0.key: is_prompt }
    copy: []
    expect: { route: /prompts }

  - id: prompt-commit-message-lost
    about: A prompt's commit message is not saved.
    law: kept
    request: *new-version
    when: *of-prompt
    change: [{ field: description, if: ., drop: true }]
    expect: { route: /prompts, field: commit|description }

  - id: prompt-text-loses-quotes
    about: A prompt's text loses & < > ' and ".
    law: kept-at-the-edges
    request: *new-version
    when: *of-prompt
    change: [{ field: tags.*.value, replace: ['[&<>''"]', ""] }]
    expect: { route: /prompts, field: '"prompt:?"|draftValue|prompt.text' }
