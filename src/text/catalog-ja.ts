import actions from '../../locales/ja/actions.json' with { type: 'json' };
import api from '../../locales/ja/api.json' with { type: 'json' };
import aws from '../../locales/ja/aws.json' with { type: 'json' };
import chat from '../../locales/ja/chat.json' with { type: 'json' };
import cli from '../../locales/ja/cli.json' with { type: 'json' };
import consolePage from '../../locales/ja/console.json' with { type: 'json' };
import core from '../../locales/ja/core.json' with { type: 'json' };
import definition from '../../locales/ja/definition.json' with { type: 'json' };
import engine from '../../locales/ja/engine.json' with { type: 'json' };
import expression from '../../locales/ja/expression.json' with { type: 'json' };
import services from '../../locales/ja/services.json' with { type: 'json' };
import settings from '../../locales/ja/settings.json' with { type: 'json' };
import slack from '../../locales/ja/slack.json' with { type: 'json' };
import ssm from '../../locales/ja/ssm.json' with { type: 'json' };
import store from '../../locales/ja/store.json' with { type: 'json' };
import teams from '../../locales/ja/teams.json' with { type: 'json' };
import views from '../../locales/ja/views.json' with { type: 'json' };
import web from '../../locales/ja/web.json' with { type: 'json' };

export const ja = {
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
