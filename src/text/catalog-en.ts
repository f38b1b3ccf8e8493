import actions from '../../locales/en/actions.json' with { type: 'json' };
import api from '../../locales/en/api.json' with { type: 'json' };
import aws from '../../locales/en/aws.json' with { type: 'json' };
import chat from '../../locales/en/chat.json' with { type: 'json' };
import cli from '../../locales/en/cli.json' with { type: 'json' };
import consolePage from '../../locales/en/console.json' with { type: 'json' };
import core from '../../locales/en/core.json' with { type: 'json' };
import definition from '../../locales/en/definition.json' with { type: 'json' };
import engine from '../../locales/en/engine.json' with { type: 'json' };
import expression from '../../locales/en/expression.json' with { type: 'json' };
import services from '../../locales/en/services.json' with { type: 'json' };
import settings from '../../locales/en/settings.json' with { type: 'json' };
import slack from '../../locales/en/slack.json' with { type: 'json' };
import ssm from '../../locales/en/ssm.json' with { type: 'json' };
import store from '../../locales/en/store.json' with { type: 'json' };
import teams from '../../locales/en/teams.json' with { type: 'json' };
import views from '../../locales/en/views.json' with { type: 'json' };
import web from '../../locales/en/web.json' with { type: 'json' };

export const en = {
  actions,
  api,
  aws,
  chat,
  cli,
  console: consolePage,
  core,
  definition,
  engine,
  expression,
  services,
  settings,
  slack,
  ssm,
  store,
  teams,
  views,
  web,
};
