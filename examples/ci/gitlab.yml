# Save as .gitlab-ci.yml. Build Qbot's `repository` image first, and push it to the project's registry as `qbot`.
rumble:
  image:
    name: $CI_REGISTRY_IMAGE/qbot
    entrypoint: [""]
  script:
    - >
      qbot rumble --robot src/my/MyBot.java --panel samples --min-aps 80
      --junit junit.xml --report report.html --markdown summary.md
  artifacts:
    when: always
    expose_as: Rumble
    paths: [report.html, summary.md]
    reports:
      junit: junit.xml
