import type { STSClient } from '@aws-sdk/client-sts';
import type { Service } from '../../definition/aws/services.ts';

/** Every package's client has this one's shape, apart from the commands that it takes. */
export type ClientClass = new (config: object) => STSClient;
type Package = Readonly<Record<string, unknown>>;

/** Imported on first use: together they take most of a second to load. */
export const PACKAGES: Record<Service | 'sts', { client: string; load(): Promise<Package> }> = {
  account: { client: 'AccountClient', load: () => import('@aws-sdk/client-account') },
  'application-autoscaling': {
    client: 'ApplicationAutoScalingClient',
    load: () => import('@aws-sdk/client-application-auto-scaling'),
  },
  autoscaling: { client: 'AutoScalingClient', load: () => import('@aws-sdk/client-auto-scaling') },
  billing: { client: 'BillingClient', load: () => import('@aws-sdk/client-billing') },
  budgets: { client: 'BudgetsClient', load: () => import('@aws-sdk/client-budgets') },
  ce: { client: 'CostExplorerClient', load: () => import('@aws-sdk/client-cost-explorer') },
  cloudfront: { client: 'CloudFrontClient', load: () => import('@aws-sdk/client-cloudfront') },
  cloudtrail: { client: 'CloudTrailClient', load: () => import('@aws-sdk/client-cloudtrail') },
  cloudwatch: { client: 'CloudWatchClient', load: () => import('@aws-sdk/client-cloudwatch') },
  dynamodb: { client: 'DynamoDBClient', load: () => import('@aws-sdk/client-dynamodb') },
  ec2: { client: 'EC2Client', load: () => import('@aws-sdk/client-ec2') },
  ecs: { client: 'ECSClient', load: () => import('@aws-sdk/client-ecs') },
  eks: { client: 'EKSClient', load: () => import('@aws-sdk/client-eks') },
  elasticache: { client: 'ElastiCacheClient', load: () => import('@aws-sdk/client-elasticache') },
  elasticloadbalancing: {
    client: 'ElasticLoadBalancingV2Client',
    load: () => import('@aws-sdk/client-elastic-load-balancing-v2'),
  },
  iam: { client: 'IAMClient', load: () => import('@aws-sdk/client-iam') },
  lambda: { client: 'LambdaClient', load: () => import('@aws-sdk/client-lambda') },
  logs: { client: 'CloudWatchLogsClient', load: () => import('@aws-sdk/client-cloudwatch-logs') },
  organizations: { client: 'OrganizationsClient', load: () => import('@aws-sdk/client-organizations') },
  rds: { client: 'RDSClient', load: () => import('@aws-sdk/client-rds') },
  route53: { client: 'Route53Client', load: () => import('@aws-sdk/client-route-53') },
  s3: { client: 'S3Client', load: () => import('@aws-sdk/client-s3') },
  sns: { client: 'SNSClient', load: () => import('@aws-sdk/client-sns') },
  sqs: { client: 'SQSClient', load: () => import('@aws-sdk/client-sqs') },
  ssm: { client: 'SSMClient', load: () => import('@aws-sdk/client-ssm') },
  sts: { client: 'STSClient', load: () => import('@aws-sdk/client-sts') },
};
