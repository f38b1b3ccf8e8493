import type { Locale } from '../text/translate.ts';

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;

export type Environment = Record<string, string | undefined>;

export type SlackSettings = { botToken: string; apiUrl?: string } & (
  | { appToken: string; signingSecret?: undefined }
  | { signingSecret: string; appToken?: undefined }
);

export interface TeamsSettings {
  appId: string;
  appPassword: string;
  tenantId: string;
}

export interface MailSettings {
  /** It may hold a password. */
  url: string;
  from: { name: string; address: string };
}

export interface Settings {
  mongodbUri?: string;
  /** Absolute. */
  dataDir: string;
  host: string;
  port: number;
  /** Without a trailing slash. */
  publicUrl?: string;
  /** In lower case. */
  admins: string[];
  secretKey?: string;
  /** It opens stored secrets, and seals none. */
  oldSecretKey?: string;
  /** How many proxies stand in front, each adding to `X-Forwarded-For`. */
  proxies: number;
  /** Origins, as `URL.origin` spells them. */
  httpAllow: string[];
  pauseExpirySeconds: number;
  retentionDays: number;
  maxCommandTimeoutSeconds: number;
  locale: Locale;
  logLevel: (typeof LOG_LEVELS)[number];
  slack?: SlackSettings;
  teams?: TeamsSettings;
  mail?: MailSettings;
}
