import type { MessageKey } from '../../text/message.ts';
import { type ActionName, anyOf } from './services.ts';
import { isTemplated } from './templated.ts';

export type Params = Readonly<Record<string, unknown>>;

export interface Rule {
  reason: MessageKey;
  applies(action: ActionName, params: Params): boolean;
}

const readsParameters = anyOf({ ssm: 'GetParameter*' });

/** No connection and no declaration lifts these. Services that we don't ship are here for the better answer. */
export const ALWAYS_DENIED: readonly Rule[] = [
  { reason: 'aws.deniedSts', applies: anyOf({ sts: '*' }) },
  {
    reason: 'aws.deniedSecret',
    applies: anyOf({
      acm: 'ExportCertificate',
      kms: 'Decrypt GenerateDataKey* DeriveSharedSecret',
      secretsmanager: '*GetSecretValue GetRandomPassword',
    }),
  },
  {
    reason: 'aws.deniedDecryption',
    applies: (action, params) => readsParameters(action) && isSwitchedOn(params.WithDecryption),
  },
  {
    reason: 'aws.deniedUnmask',
    applies: (action, params) => action.service === 'logs' && isSwitchedOn(params.unmask),
  },
  {
    reason: 'aws.deniedLogin',
    applies: anyOf({
      // The root user signs in with this address.
      account: 'StartPrimaryEmailUpdate AcceptPrimaryEmailUpdate',
      iam: `CreateAccessKey UpdateAccessKey CreateLoginProfile UpdateLoginProfile DeleteLoginProfile
        ChangePassword CreateServiceSpecificCredential ResetServiceSpecificCredential
        UpdateServiceSpecificCredential CreateVirtualMFADevice EnableMFADevice DeactivateMFADevice
        ResyncMFADevice UploadSSHPublicKey UpdateSSHPublicKey UploadSigningCertificate UpdateSigningCertificate`,
    }),
  },
  {
    reason: 'aws.deniedCredential',
    applies: anyOf({
      codeartifact: 'GetAuthorizationToken',
      'cognito-identity': 'GetCredentialsForIdentity GetOpenIdToken*',
      'cognito-idp': '*InitiateAuth *RespondToAuthChallenge GetTokensFromRefreshToken',
      ec2: `GetPasswordData CreateKeyPair ExportVerifiedAccessInstanceClientConfiguration
        GetVpnConnectionDeviceSampleConfiguration`,
      ecr: 'GetAuthorizationToken GetDownloadUrlForLayer',
      'ecr-public': 'GetAuthorizationToken',
      ecs: 'ExecuteCommand',
      'eks-auth': '*',
      iam: 'SendDelegationToken',
      redshift: 'GetClusterCredentials*',
      'redshift-serverless': 'GetCredentials',
      s3: 'CreateSession',
      signin: '*',
      ssm: 'GetAccessToken CreateActivation StartSession ResumeSession GetDeployablePatchSnapshotForInstance',
      sso: '*',
      'sso-oidc': '*',
    }),
  },
  {
    reason: 'aws.deniedHelper',
    applies: ({ operation }) =>
      /^(paginate|getpaginator|getwaiter|waituntil|waitfor)|presign|signedurl|^generatedbauthtoken$/.test(
        operation,
      ),
  },
  { reason: 'aws.deniedSendCommand', applies: anyOf({ ssm: 'SendCommand' }) },
];

/** Anything but a plain `false` counts. A template is judged once it has been rendered. */
function isSwitchedOn(value: unknown): boolean {
  return value !== undefined && value !== false && !isTemplated(value);
}
