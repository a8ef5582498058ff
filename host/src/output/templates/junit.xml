<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{{ name }}" tests="{{ cases|length }}"{% for outcome, count in [("failure", "failures"), ("error", "errors"), ("skipped", "skipped")] %} {{ count }}="{{ cases|selectattr("outcome", "eq", outcome)|list|length }}"{% endfor %}>
    {% for case in cases %}
    <testcase classname="{{ case.group }}" name="{{ case.name }}">
      {% if case.outcome == "passed" %}
      <system-out>{{ case.message }}</system-out>
      {% else %}
      <{{ case.outcome }} message="{{ case.message }}">{{ case.message }}</{{ case.outcome }}>
      {% endif %}
    </testcase>
    {% endfor %}
  </testsuite>
</testsuites>
