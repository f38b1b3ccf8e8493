import actions from '../../locales/ja/actions.json' with { type: 'json' };
import agents from '../../locales/ja/agents.json' with { type: 'json' };
import api from '../../locales/ja/api.json' with { type: 'json' };
import aws from '../../locales/ja/aws.json' with { type: 'json' };
import chat from '../../locales/ja/chat.json' with { type: 'json' };
import cli from '../../locales/ja/cli.json' with { type: 'json' };
import consolePage from '../../locales/ja/console.json' with { type: 'json' };
import core from '../../locales/ja/core.json' with { type: 'json' };
import definition from '../../locales/ja/definition.json' with { type: 'json' };
import editorPage from '../../locales/ja/editorPage.json' with { type: 'json' };
import engine from '../../locales/ja/engine.json' with { type: 'json' };
import expression from '../../locales/ja/expression.json' with { type: 'json' };
import fields from '../../locales/ja/fields.json' with { type: 'json' };
import inbox from '../../locales/ja/inbox.json' with { type: 'json' };
import runbooksPage from '../../locales/ja/runbooksPage.json' with { type: 'json' };
import runPage from '../../locales/ja/runPage.json' with { type: 'json' };
import services from '../../locales/ja/services.json' with { type: 'json' };
import settings from '../../locales/ja/settings.json' with { type: 'json' };
import settingsPage from '../../locales/ja/settingsPage.json' with { type: 'json' };
import simulation from '../../locales/ja/simulation.json' with { type: 'json' };
import slack from '../../locales/ja/slack.json' with { type: 'json' };
import ssm from '../../locales/ja/ssm.json' with { type: 'json' };
import store from '../../locales/ja/store.json' with { type: 'json' };
import teams from '../../locales/ja/teams.json' with { type: 'json' };
import timeline from '../../locales/ja/timeline.json' with { type: 'json' };
import triggers from '../../locales/ja/triggers.json' with { type: 'json' };
import views from '../../locales/ja/views.json' with { type: 'json' };
import web from '../../locales/ja/web.json' with { type: 'json' };

export const ja = {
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
