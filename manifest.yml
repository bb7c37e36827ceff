display_information:
  name: Rubricate
  description: Rubric marks, quoted comments and fact checks for your class, with the teacher having the last word.
  background_color: "#8c1d18"
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Rubricate
    always_online: true
  slash_commands:
    - command: /essay
      description: Have an essay reviewed, or delete your work
      usage_hint: "[export | forget]"
    - command: /assignment
      description: Set, list, edit, copy or close an assignment (teachers)
      usage_hint: "[list | edit TITLE | copy TITLE | close TITLE]"
    - command: /course
      description: Set up a course, or list, edit and archive yours (teachers)
      usage_hint: "[list]"
    - command: /grades
      description: Export the grades of an assignment or a whole course (teachers)
      usage_hint: "[TITLE | course]"
    - command: /library
      description: Search the readings, or add to them
      usage_hint: "[search WORDS | list | add LINK | remove TITLE]"
    - command: /brief
      description: Answer a question from the readings, with sources
      usage_hint: QUESTION
    - command: /paper
      description: Turn a research paper into a knowledge graph
      usage_hint: "[ARXIV-ID | find NAME]"
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:read
      - im:write
      - users:read
      - users:read.email
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - member_joined_channel
      - member_left_channel
      - message.channels
      - message.groups
      - message.im
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
