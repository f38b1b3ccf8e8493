import actions from '../../locales/en/actions.json' with { type: 'json' };
import agents from '../../locales/en/agents.json' with { type: 'json' };
import api from '../../locales/en/api.json' with { type: 'json' };
import aws from '../../locales/en/aws.json' with { type: 'json' };
import chat from '../../locales/en/chat.json' with { type: 'json' };
import cli from '../../locales/en/cli.json' with { type: 'json' };
import consolePage from '../../locales/en/console.json' with { type: 'json' };
import core from '../../locales/en/core.json' with { type: 'json' };
import definition from '../../locales/en/definition.json' with { type: 'json' };
import editorPage from '../../locales/en/editorPage.json' with { type: 'json' };
import engine from '../../locales/en/engine.json' with { type: 'json' };
import expression from '../../locales/en/expression.json' with { type: 'json' };
import fields from '../../locales/en/fields.json' with { type: 'json' };
import inbox from '../../locales/en/inbox.json' with { type: 'json' };
import runbooksPage from '../../locales/en/runbooksPage.json' with { type: 'json' };
import runPage from '../../locales/en/runPage.json' with { type: 'json' };
import services from '../../locales/en/services.json' with { type: 'json' };
import settings from '../../locales/en/settings.json' with { type: 'json' };
import settingsPage from '../../locales/en/settingsPage.json' with { type: 'json' };
import simulation from '../../locales/en/simulation.json' with { type: 'json' };
import slack from '../../locales/en/slack.json' with { type: 'json' };
import ssm from '../../locales/en/ssm.json' with { type: 'json' };
import store from '../../locales/en/store.json' with { type: 'json' };
import teams from '../../locales/en/teams.json' with { type: 'json' };
import timeline from '../../locales/en/timeline.json' with { type: 'json' };
import triggers from '../../locales/en/triggers.json' with { type: 'json' };
import views from '../../locales/en/views.json' with { type: 'json' };
import web from '../../locales/en/web.json' with { type: 'json' };

export const en = {
  actions,
  agents,
  api,
  aws,
  chat,
  cli,
  console: consolePage,
  core,
  definition,
  editorPage,
  engine,
  expression,
  fields,
  inbox,
  runPage,
  runbooksPage,
  services,
  settings,
  settingsPage,
  simulation,
  slack,
  ssm,
  store,
  teams,
  timeline,
  triggers,
  views,
  web,
};
