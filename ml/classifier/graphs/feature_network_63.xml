<?xml version="1.0"?>
<net name="classifier_network" version="11">
	<layers>
		<layer id="0" name="inputs:0" type="Parameter" version="opset1">
			<data shape="1,63" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="inputs:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="1" name="weight_0:0" type="Parameter" version="opset1">
			<data shape="63" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="weight_0:0">
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="2" name="weight_1:0" type="Parameter" version="opset1">
			<data shape="63" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="weight_1:0">
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="3" name="weight_2:0" type="Parameter" version="opset1">
			<data shape="" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="weight_2:0" />
			</output>
		</layer>
		<layer id="4" name="weight_3:0" type="Parameter" version="opset1">
			<data shape="126,96" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="weight_3:0">
					<dim>126</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="5" name="weight_4:0" type="Parameter" version="opset1">
			<data shape="96" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="weight_4:0">
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="6" name="weight_5:0" type="Parameter" version="opset1">
			<data shape="96,64" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="weight_5:0">
					<dim>96</dim>
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="7" name="weight_6:0" type="Parameter" version="opset1">
			<data shape="64" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="weight_6:0">
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="8" name="weight_7:0" type="Parameter" version="opset1">
			<data shape="64,6" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="weight_7:0">
					<dim>64</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="9" name="weight_8:0" type="Parameter" version="opset1">
			<data shape="6" element_type="f32" />
			<output>
				<port id="0" precision="FP32" names="weight_8:0">
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="10" name="functional_1/dense_7/Gelu/mul/x" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="0" size="4" />
			<output>
				<port id="0" precision="FP32" names="functional_1/dense_7/Gelu/mul/x:0" />
			</output>
		</layer>
		<layer id="11" name="functional_1/dense_5/Gelu/mul/x" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="0" size="4" />
			<output>
				<port id="0" precision="FP32" names="functional_1/dense_5/Gelu/mul/x:0" />
			</output>
		</layer>
		<layer id="12" name="Reshape/shape" type="Const" version="opset1">
			<data element_type="i32" shape="2" offset="4" size="8" />
			<output>
				<port id="0" precision="I32" names="Reshape/shape:0">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="13" name="Reshape" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>63</dim>
				</port>
				<port id="1" precision="I32">
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="Reshape:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="14" name="functional_1/standard/Sub" type="Subtract" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/standard/Sub:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="15" name="Reshape_1/shape" type="Const" version="opset1">
			<data element_type="i32" shape="2" offset="4" size="8" />
			<output>
				<port id="0" precision="I32" names="Reshape_1/shape:0">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="16" name="Reshape_1" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>63</dim>
				</port>
				<port id="1" precision="I32">
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="Reshape_1:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="17" name="Constant_1708" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="0" size="4" />
			<output>
				<port id="0" precision="FP32" />
			</output>
		</layer>
		<layer id="18" name="functional_1/standard/Sqrt" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/standard/Sqrt:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="19" name="functional_1/standard/Const" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="12" size="4" />
			<output>
				<port id="0" precision="FP32" names="functional_1/standard/Const:0" />
			</output>
		</layer>
		<layer id="20" name="functional_1/standard/Maximum" type="Maximum" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/standard/Maximum:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="21" name="functional_1/standard/truediv" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/standard/truediv:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="22" name="functional_1/IsNan" type="IsNaN" version="opset10">
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="BOOL" names="functional_1/IsNan:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="23" name="functional_1/Const" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="16" size="4" />
			<output>
				<port id="0" precision="FP32" names="functional_1/Const:0" />
			</output>
		</layer>
		<layer id="24" name="functional_1/SelectV2" type="Select" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="BOOL">
					<dim>1</dim>
					<dim>63</dim>
				</port>
				<port id="1" precision="FP32" />
				<port id="2" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</input>
			<output>
				<port id="3" precision="FP32" names="functional_1/SelectV2:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="25" name="functional_1/Cast" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="BOOL">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="functional_1/Cast:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="26" name="functional_1/Const_1" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="20" size="4" />
			<output>
				<port id="0" precision="FP32" names="functional_1/Const_1:0" />
			</output>
		</layer>
		<layer id="27" name="functional_1/truediv" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/truediv:0">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</output>
		</layer>
		<layer id="28" name="functional_1/concat" type="Concat" version="opset1">
			<data axis="1" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>63</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/concat:0">
					<dim>1</dim>
					<dim>126</dim>
				</port>
			</output>
		</layer>
		<layer id="29" name="functional_1/dense_5/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>126</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>126</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_5/MatMul:0">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="30" name="functional_1/dense_5/BiasAdd" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_5/BiasAdd:0">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="31" name="functional_1/dense_5/Gelu/mul" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_5/Gelu/mul:0">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="32" name="Constant_1725" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="24" size="4" />
			<output>
				<port id="0" precision="FP32" />
			</output>
		</layer>
		<layer id="33" name="functional_1/dense_5/Gelu/Neg" type="Negative" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="functional_1/dense_5/Gelu/Neg:0">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="34" name="functional_1/dense_5/Gelu/Cast/x" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="28" size="4" />
			<output>
				<port id="0" precision="FP32" names="functional_1/dense_5/Gelu/Cast/x:0" />
			</output>
		</layer>
		<layer id="35" name="functional_1/dense_5/Gelu/mul_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_5/Gelu/mul_1:0">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="36" name="Erf_1726" type="Erf" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="37" name="functional_1/dense_5/Gelu/Erfc" type="Subtract" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_5/Gelu/Erfc:0">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="38" name="functional_1/dense_5/Gelu/mul_2" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_5/Gelu/mul_2:0">
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="39" name="functional_1/dense_7/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>96</dim>
					<dim>64</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_7/MatMul:0">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="40" name="functional_1/dense_7/BiasAdd" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>64</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_7/BiasAdd:0">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="41" name="functional_1/dense_7/Gelu/mul" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_7/Gelu/mul:0">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="42" name="Constant_1735" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="24" size="4" />
			<output>
				<port id="0" precision="FP32" />
			</output>
		</layer>
		<layer id="43" name="functional_1/dense_7/Gelu/Neg" type="Negative" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="functional_1/dense_7/Gelu/Neg:0">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="44" name="functional_1/dense_7/Gelu/Cast/x" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="28" size="4" />
			<output>
				<port id="0" precision="FP32" names="functional_1/dense_7/Gelu/Cast/x:0" />
			</output>
		</layer>
		<layer id="45" name="functional_1/dense_7/Gelu/mul_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_7/Gelu/mul_1:0">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="46" name="Erf_1736" type="Erf" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="47" name="functional_1/dense_7/Gelu/Erfc" type="Subtract" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_7/Gelu/Erfc:0">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="48" name="functional_1/dense_7/Gelu/mul_2" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_7/Gelu/mul_2:0">
					<dim>1</dim>
					<dim>64</dim>
				</port>
			</output>
		</layer>
		<layer id="49" name="functional_1/dense_6/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>64</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>64</dim>
					<dim>6</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="functional_1/dense_6/MatMul:0">
					<dim>1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="50" name="functional_1/dense_6/BiasAdd" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>6</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="Identity:0,functional_1/dense_6/BiasAdd:0">
					<dim>1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="51" name="Identity:0" type="Result" version="opset1" output_names="Identity:0,functional_1/dense_6/BiasAdd:0">
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>6</dim>
				</port>
			</input>
		</layer>
	</layers>
	<edges>
		<edge from-layer="0" from-port="0" to-layer="14" to-port="0" />
		<edge from-layer="1" from-port="0" to-layer="13" to-port="0" />
		<edge from-layer="2" from-port="0" to-layer="16" to-port="0" />
		<edge from-layer="4" from-port="0" to-layer="29" to-port="1" />
		<edge from-layer="5" from-port="0" to-layer="30" to-port="1" />
		<edge from-layer="6" from-port="0" to-layer="39" to-port="1" />
		<edge from-layer="7" from-port="0" to-layer="40" to-port="1" />
		<edge from-layer="8" from-port="0" to-layer="49" to-port="1" />
		<edge from-layer="9" from-port="0" to-layer="50" to-port="1" />
		<edge from-layer="10" from-port="0" to-layer="41" to-port="0" />
		<edge from-layer="11" from-port="0" to-layer="31" to-port="0" />
		<edge from-layer="12" from-port="0" to-layer="13" to-port="1" />
		<edge from-layer="13" from-port="2" to-layer="14" to-port="1" />
		<edge from-layer="14" from-port="2" to-layer="21" to-port="0" />
		<edge from-layer="15" from-port="0" to-layer="16" to-port="1" />
		<edge from-layer="16" from-port="2" to-layer="18" to-port="0" />
		<edge from-layer="17" from-port="0" to-layer="18" to-port="1" />
		<edge from-layer="18" from-port="2" to-layer="20" to-port="0" />
		<edge from-layer="19" from-port="0" to-layer="20" to-port="1" />
		<edge from-layer="20" from-port="2" to-layer="21" to-port="1" />
		<edge from-layer="21" from-port="2" to-layer="22" to-port="0" />
		<edge from-layer="21" from-port="2" to-layer="24" to-port="2" />
		<edge from-layer="22" from-port="1" to-layer="24" to-port="0" />
		<edge from-layer="22" from-port="1" to-layer="25" to-port="0" />
		<edge from-layer="23" from-port="0" to-layer="24" to-port="1" />
		<edge from-layer="24" from-port="3" to-layer="28" to-port="0" />
		<edge from-layer="25" from-port="1" to-layer="27" to-port="0" />
		<edge from-layer="26" from-port="0" to-layer="27" to-port="1" />
		<edge from-layer="27" from-port="2" to-layer="28" to-port="1" />
		<edge from-layer="28" from-port="2" to-layer="29" to-port="0" />
		<edge from-layer="29" from-port="2" to-layer="30" to-port="0" />
		<edge from-layer="30" from-port="2" to-layer="33" to-port="0" />
		<edge from-layer="30" from-port="2" to-layer="31" to-port="1" />
		<edge from-layer="31" from-port="2" to-layer="38" to-port="0" />
		<edge from-layer="32" from-port="0" to-layer="37" to-port="0" />
		<edge from-layer="33" from-port="1" to-layer="35" to-port="0" />
		<edge from-layer="34" from-port="0" to-layer="35" to-port="1" />
		<edge from-layer="35" from-port="2" to-layer="36" to-port="0" />
		<edge from-layer="36" from-port="1" to-layer="37" to-port="1" />
		<edge from-layer="37" from-port="2" to-layer="38" to-port="1" />
		<edge from-layer="38" from-port="2" to-layer="39" to-port="0" />
		<edge from-layer="39" from-port="2" to-layer="40" to-port="0" />
		<edge from-layer="40" from-port="2" to-layer="41" to-port="1" />
		<edge from-layer="40" from-port="2" to-layer="43" to-port="0" />
		<edge from-layer="41" from-port="2" to-layer="48" to-port="0" />
		<edge from-layer="42" from-port="0" to-layer="47" to-port="0" />
		<edge from-layer="43" from-port="1" to-layer="45" to-port="0" />
		<edge from-layer="44" from-port="0" to-layer="45" to-port="1" />
		<edge from-layer="45" from-port="2" to-layer="46" to-port="0" />
		<edge from-layer="46" from-port="1" to-layer="47" to-port="1" />
		<edge from-layer="47" from-port="2" to-layer="48" to-port="1" />
		<edge from-layer="48" from-port="2" to-layer="49" to-port="0" />
		<edge from-layer="49" from-port="2" to-layer="50" to-port="0" />
		<edge from-layer="50" from-port="2" to-layer="51" to-port="0" />
	</edges>
	<rt_info>
		<info name="OpenVINO Runtime" value="2026.5.1-23908-ab249a03430-releases/2026/5.1" />
	</rt_info>
</net>
