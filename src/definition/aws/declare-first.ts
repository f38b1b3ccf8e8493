import { isJsonObject } from '../../core/json.ts';
import type { Params, Rule } from './always-denied.ts';
import { type ActionName, anyOf } from './services.ts';

const resizes = anyOf({
  'application-autoscaling': 'RegisterScalableTarget PutScheduledAction',
  autoscaling: 'SetDesiredCapacity UpdateAutoScalingGroup *PutScheduledUpdateGroupAction',
  ec2: 'ModifyFleet ModifySpotFleetRequest',
  ecs: 'UpdateService',
  eks: 'UpdateNodegroupConfig',
});
const CAPACITY = /^(desired(Capacity|Count|Size)|max(Size|Capacity)|(Total)?TargetCapacity)$/i;

const grantsAccess = anyOf({
  cloudtrail: `StopLogging StopEventDataStoreIngestion UpdateTrail UpdateEventDataStore PutEventSelectors
    RegisterOrganizationDelegatedAdmin`,
  ec2: `ModifySnapshotAttribute ModifyImageAttribute ModifyFpgaImageAttribute AssociateIamInstanceProfile
    ReplaceIamInstanceProfileAssociation ModifyVpcEndpointServicePermissions Disable*BlockPublicAccess`,
  eks: 'AssociateAccessPolicy AssociateIdentityProviderConfig UpdateAccessEntry UpdatePodIdentityAssociation',
  elasticache: 'ModifyUser ModifyUserGroup',
  lambda: 'AddLayerVersionPermission UpdateFunctionUrlConfig',
  logs: 'PutAccountPolicy Put*DestinationPolicy PutBearerTokenAuthentication',
  rds: 'Modify*SnapshotAttribute AddRoleTo*',
  s3: 'PutBucketPolicy PutBucketAcl PutObjectAcl PutPublicAccessBlock PutBucketReplication',
  ssm: 'ModifyDocumentPermission UpdateManagedInstanceRole',
});

/** A step may do these only if it declares them, on an approved connection. */
export const DECLARE_FIRST: readonly Rule[] = [
  { reason: 'aws.guardedIam', applies: anyOf({ iam: '*' }) },
  {
    reason: 'aws.guardedAccount',
    applies: anyOf({ account: '*', billing: '*', budgets: '*', ce: '*', organizations: '*' }),
  },
  {
    reason: 'aws.guardedVerb',
    applies: ({ operation }) => /^(batch|admin)?(delete|terminate|create|run)/.test(operation),
  },
  {
    reason: 'aws.guardedCode',
    applies: anyOf({
      cloudfront: 'Publish*Function',
      ecs: 'StartTask',
      lambda: 'Invoke* UpdateFunctionCode',
      ssm: `StartAutomationExecution StartChangeRequestExecution StartAssociationsOnce UpdateAssociation
        UpdateDocument UpdateDocumentDefaultVersion RegisterTaskWithMaintenanceWindow UpdateMaintenanceWindowTask`,
    }),
  },
  {
    reason: 'aws.guardedCode',
    applies: ({ id }, params) =>
      id === 'ec2:modifyinstanceattribute' &&
      (params.UserData !== undefined || params.Attribute === 'userData'),
  },
  {
    reason: 'aws.guardedDeletion',
    applies: anyOf({
      'application-autoscaling': 'DeregisterScalableTarget',
      dynamodb: 'BatchWriteItem TransactWriteItems *ExecuteStatement ExecuteTransaction UpdateTimeToLive',
      ec2: 'Deregister* Release* Deprovision* CancelSpotFleetRequests CancelCapacityReservation*',
      ecs: 'Deregister*',
      eks: 'DeregisterCluster',
      logs: 'PutRetentionPolicy',
      rds: 'BacktrackDBCluster',
      route53: 'ChangeResourceRecordSets',
      s3: 'PutBucketLifecycleConfiguration',
      sqs: 'PurgeQueue',
      ssm: 'DeregisterManagedInstance',
    }),
  },
  { reason: 'aws.guardedZero', applies: (action, params) => resizes(action) && hasZeroCapacity(params) },
  {
    reason: 'aws.guardedCreation',
    applies: anyOf({
      autoscaling: 'LaunchInstances',
      cloudfront: 'CopyDistribution',
      dynamodb: 'Restore* ImportTable',
      ec2: `RequestSpot* Purchase* Allocate* Copy* RegisterImage AcceptReservedInstancesExchangeQuote
        ImportImage ImportInstance ImportKeyPair ImportSnapshot ImportVolume`,
      eks: 'RegisterCluster',
      elasticache: 'Purchase* Copy*',
      rds: 'Restore* Purchase* Copy*',
    }),
  },
  { reason: 'aws.guardedAccess', applies: changesAccess },
];

function hasZeroCapacity(params: object): boolean {
  return Object.entries(params).some(([name, value]) =>
    typeof value === 'object' && value !== null ? hasZeroCapacity(value) : value === 0 && CAPACITY.test(name),
  );
}

function changesAccess(action: ActionName, params: Params): boolean {
  const setsPolicy =
    params.AttributeName === 'Policy' || (isJsonObject(params.Attributes) && 'Policy' in params.Attributes);
  return (
    grantsAccess(action) ||
    /^(addpermission|putresourcepolicy)$/.test(action.operation) ||
    (setsPolicy && /^(sns|sqs):set/.test(action.id)) ||
    params.MasterUserPassword !== undefined ||
    params.AuthToken !== undefined
  );
}
