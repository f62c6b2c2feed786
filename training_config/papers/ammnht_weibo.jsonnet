// AMMNHT on WeiboNER (Table 4).
(import 'ammnht.libsonnet')('weibo')
